import { z } from "zod";
import { UserError } from "@/core/errors";
import type { Database } from "../database/client";

/** An id or a name. */
export const workerInputSchema = z.object({ worker: z.string().max(200) });

/** A removed worker keeps its row in this mode, so that it is known when its service starts it again. */
export const REMOVED = "removed";
/** A Prisma `where`. */
export const IN_FLEET = { mode: { not: REMOVED } };

/** A removed one is found only by its id. */
export async function findWorker(db: Database, idOrName: string) {
  const found = await db.worker.findMany({ where: { OR: [{ id: idOrName }, { name: idOrName, ...IN_FLEET }] } });
  const worker = found.find(({ id }) => id === idOrName) ?? (found.length === 1 ? found[0] : undefined);
  if (worker) return worker;
  if (found.length === 0) throw new UserError("not_found", `There is no worker "${idOrName}".`);
  const ids = found.map(({ id }) => id).join(", ");
  throw new UserError("bad_input", `Several workers are named "${idOrName}". Give the id of one: ${ids}.`);
}
