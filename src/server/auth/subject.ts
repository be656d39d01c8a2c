import { UserError } from "@/core/errors";
import type { Database } from "../database/client";
import { type Actor, authorize, type Permission, visibleProjectIds } from "./actor";

type Found = { id: string; projectId: string } | null;
type Finder = (db: Database, name: string, visible: { projectId: { in: string[] } }) => Promise<Found>;

const select = { id: true, projectId: true } as const;

const findRun: Finder = async (db, name, visible) =>
  (await db.run.findFirst({ where: { id: name, ...visible }, select })) ??
  db.run.findFirst({ where: { name, ...visible }, orderBy: { createdAt: "desc" }, select });

/** The input fields that name something within a project. Only the actor's own projects are searched. */
const SUBJECTS: Record<string, { find: Finder; missing(name: string): string }> = {
  projectId: {
    find: async (_db, id, visible) => (visible.projectId.in.includes(id) ? { id, projectId: id } : null),
    missing: () => "There is no such project.",
  },
  run: { find: findRun, missing: (name) => `There is no run "${name}".` },
  runId: { find: findRun, missing: (name) => `There is no run "${name}".` },
  jobId: {
    async find(db, id, visible) {
      const job = await db.job.findFirst({ where: { id, run: visible }, select: { run: { select } } });
      return job && { id, projectId: job.run.projectId };
    },
    missing: () => "There is no such job.",
  },
  prdId: {
    find: (db, id, visible) => db.prd.findFirst({ where: { id, ...visible }, select }),
    missing: () => "There is no such PRD.",
  },
};

/**
 * Checks the permission in the project of everything that the input names, or server-wide if it names nothing.
 * Gives the input back with a run's name replaced by its id, as another project may have a newer run of that name.
 */
export async function authorizeSubjects<Input>(
  { db, actor }: { db: Database; actor: Actor },
  permission: Permission,
  input: Input,
): Promise<Input> {
  const ids = visibleProjectIds(actor);
  const fields: Record<string, unknown> = Object.fromEntries(
    typeof input === "object" ? Object.entries(input ?? {}) : [],
  );
  const named = Object.entries(SUBJECTS).filter(([field]) => (fields[field] ?? null) !== null);
  // An admin is in every project, which saves the look-up.
  if (ids === null || named.length === 0) {
    authorize(actor, permission);
    return input;
  }
  for (const [field, { find, missing }] of named) {
    const name = fields[field];
    if (typeof name !== "string" || name.includes("\0")) throw new UserError("bad_input", `${field}: Give a name`);
    const found = await find(db, name, { projectId: { in: ids } });
    if (!found) throw new UserError("not_found", missing(name));
    authorize(actor, permission, found.projectId);
    fields[field] = found.id;
  }
  return { ...input, ...fields };
}
