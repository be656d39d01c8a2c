import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { badInput } from "./failures";
import { readTextFile } from "./read-file";

/** Null if it is not there. A repository must not be able to have any file of this machine sent to a server. */
export function readInside(root: string, path: string): string | null {
  const file = join(root, path);
  if (!existsSync(file)) return null;
  if (realpathSync(file).startsWith(`${realpathSync(root)}/`)) return readTextFile(file);
  throw badInput(`${path} is a link that leaves the repository.`);
}
