import { UserError } from "@/core/errors";
import type { Database } from "../database/client";
import { runSummaryInclude } from "./views";

/** By id, or else the newest run of that name. */
export async function findRun(db: Database, idOrName: string) {
  const include = runSummaryInclude;
  const run =
    (await db.run.findUnique({ where: { id: idOrName }, include })) ??
    (await db.run.findFirst({ where: { name: idOrName }, orderBy: { createdAt: "desc" }, include }));
  if (!run) throw new UserError("not_found", `There is no run "${idOrName}".`);
  return run;
}
