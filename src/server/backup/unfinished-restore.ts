import { existsSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "@/core/errors";

/** There for as long as the database and the data folder may not belong together. */
export const restoreMarker = (home: string) => join(home, "restore-unfinished");

export function refuseUnfinishedRestore(home: string): void {
  if (!existsSync(restoreMarker(home))) return;
  throw new UserError("conflict", `A restore into ${home} did not finish. Run \`ralph-fleet restore\` again.`);
}
