import { UserError } from "@/core/errors";
import type { SecretFile } from "@/core/project/files";
import type { Database } from "../database/client";
import type { Hub } from "../hub/hub";

/** A secret file that took the place of a committed one would make the checks prove another commit. */
export async function refuseTrackedFiles(db: Database, hub: Hub, projectId: string, tree: string, own: SecretFile[]) {
  const stored = await db.secretFile.findMany({ where: { projectId }, select: { path: true } });
  for (const { path } of [...stored, ...own]) {
    if (!(await hub.entry(tree, path))) continue;
    const fix = "Remove it from git (git rm --cached), or use another name, such as .env.local.";
    throw new UserError("bad_input", `${path} is committed, so it cannot be a secret file. ${fix}`);
  }
}
