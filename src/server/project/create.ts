import { UserError } from "@/core/errors";
import { recordAudit } from "../audit/record";
import { announceAccessChange } from "../auth/access-changed";
import { type Actor, may } from "../auth/actor";
import type { Project } from "../database/generated/client";
import type { Context } from "../operation";

type NewProject = Pick<Project, "name" | "sourceKind" | "source" | "defaultBranch"> &
  Partial<Pick<Project, "id" | "sealedCredential">>;

/** A repository is one project, so adding it again must not let anyone into it. */
export function refuseIfHidden(actor: Actor, project: Project): Project {
  if (may(actor, "read", project.id)) return project;
  throw new UserError("conflict", "This repository cannot be added. Ask an admin to give you access to it.");
}

/** The project with this source: made now, or by whoever was first. */
export async function createProject({ db, actor, bus }: Context, data: NewProject): Promise<Project> {
  const { sourceKind, source } = data;
  const usesServerLogin = may(actor, "project:add-path");
  const project = await db.$transaction(async (tx) => {
    const { count } = await tx.project.createMany({ data: { ...data, usesServerLogin }, skipDuplicates: true });
    const row = await tx.project.findUniqueOrThrow({ where: { sourceKind_source: { sourceKind, source } } });
    const details = {
      action: "project.created",
      summary: `Added the project ${row.name}`,
      projectId: row.id,
      data: { after: { name: row.name, source, defaultBranch: row.defaultBranch } },
    };
    if (count === 0) return refuseIfHidden(actor, row);
    if (actor.kind === "user") {
      await tx.membership.createMany({ data: { userId: actor.id, projectId: row.id, role: "maintainer" } });
    }
    await recordAudit(tx, actor, details);
    return row;
  });
  if (actor.kind === "user") await announceAccessChange(bus, actor.id);
  bus.emit("changed", "projects");
  return project;
}
