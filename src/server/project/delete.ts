import { rm } from "node:fs/promises";
import { z } from "zod";
import { UserError } from "@/core/errors";
import { pluralise } from "@/core/format";
import { recordAudit } from "../audit/record";
import { inTurnWithBackups } from "../backup/turns";
import type { Transaction } from "../database/client";
import { evidenceFolder } from "../job/evidence-path";
import { defineOperation } from "../operation";
import { lockProject, refuseOpenRuns } from "./lock";

const PATIENCE_MS = 10 * 60_000;

/** Everything of the project but its audit entries. The repository that it came from is not touched. */
export const deleteProject = defineOperation({
  permission: "project:configure",
  /** The name, typed out, is the confirmation. */
  input: z.object({ projectId: z.string(), name: z.string() }),
  async run({ db, hubs, config, bus, insights, actor }, { projectId, name }) {
    async function deleteRows(tx: Transaction) {
      const project = await lockProject(tx, projectId);
      if (name.trim() !== project.name) {
        throw new UserError("bad_input", `To delete the project, give its name: ${project.name}`);
      }
      await refuseOpenRuns(tx, project);
      const runs = await tx.run.count({ where: { projectId } });
      const jobs = await tx.job.findMany({ where: { run: { projectId }, kind: "checks" }, select: { id: true } });
      await tx.project.delete({ where: { id: projectId } });
      await recordAudit(tx, actor, {
        action: "project.deleted",
        summary: `Deleted the project ${project.name}, with ${pluralise(runs, "run")}`,
        projectId,
        data: { before: { name: project.name, source: project.source, settings: project.settings } },
      });
      return jobs;
    }
    await inTurnWithBackups(async () => {
      const jobs = await db.$transaction(deleteRows, { timeout: PATIENCE_MS });
      await insights.forget(projectId);
      bus.emit("changed", "projects");
      await hubs.remove(projectId);
      for (const { id } of jobs) await rm(evidenceFolder(config, id), { recursive: true, force: true });
    });
  },
});
