import { UserError } from "@/core/errors";
import { hasEnded, RUN_STATUSES } from "@/core/statuses";
import { listSome } from "@/core/text";
import type { Transaction } from "../database/client";
import type { Project } from "../database/generated/client";

/** Until the transaction ends, nobody else changes the project or adds a run to it. */
export async function lockProject(tx: Transaction, id: string): Promise<Project> {
  await tx.$executeRaw`SELECT FROM "Project" WHERE id = ${id} FOR UPDATE`;
  const project = await tx.project.findUnique({ where: { id } });
  if (!project) throw new UserError("not_found", "There is no such project.");
  return project;
}

/** A chat about a PRD that waits for its person. It has no job, and may stay like that for ever. */
export const WAITING_CHAT = { isHidden: true, status: "needs_attention" };

export async function refuseOpenRuns(tx: Transaction, { id, name }: Project): Promise<void> {
  const open = await tx.run.findMany({
    where: { projectId: id, status: { notIn: RUN_STATUSES.filter(hasEnded) }, NOT: WAITING_CHAT },
    select: { id: true, name: true },
  });
  if (open.length === 0) return;
  const runs = listSome(open.map((run) => `${run.name} (${run.id})`));
  throw new UserError("conflict", `${name} has runs that have not ended: ${runs}. Stop them first.`);
}
