import { z } from "zod";
import { UserError } from "@/core/errors";
import { recordAudit } from "../audit/record";
import type { Project } from "../database/generated/client";
import { defineOperation } from "../operation";
import { lockProject, refuseOpenRuns, WAITING_CHAT } from "./lock";

export function refuseArchived({ name, archivedAt }: Pick<Project, "name" | "archivedAt">): void {
  if (archivedAt === null) return;
  const advice = "A maintainer can bring it back in its settings, or with `ralph-fleet project unarchive`.";
  throw new UserError("conflict", `The project ${name} is archived, so nothing runs in it. ${advice}`);
}

export const archiveProject = defineOperation({
  permission: "project:configure",
  input: z.object({ projectId: z.string(), isArchived: z.boolean() }),
  async run({ db, bus, actor, engine }, { projectId, isArchived }) {
    await db.$transaction(async (tx) => {
      const project = await lockProject(tx, projectId);
      if ((project.archivedAt !== null) === isArchived) return;
      if (isArchived) await refuseOpenRuns(tx, project);
      await tx.project.update({ where: { id: projectId }, data: { archivedAt: isArchived ? new Date() : null } });
      await recordAudit(tx, actor, {
        action: isArchived ? "project.archived" : "project.unarchived",
        summary: `${isArchived ? "Archived" : "Brought back"} the project ${project.name}`,
        projectId,
        data: { before: { isArchived: !isArchived }, after: { isArchived } },
      });
    });
    // A stopped chat goes on with its next answer, which an archived project refuses.
    const chats = isArchived
      ? await db.run.findMany({ where: { projectId, ...WAITING_CHAT }, select: { id: true } })
      : [];
    for (const { id } of chats) await engine.apply(id, actor, { type: "stop" });
    bus.emit("changed", "projects");
  },
});
