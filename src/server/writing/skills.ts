import { readFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { UserError } from "@/core/errors";
import { listSome } from "@/core/text";
import { readSkill, SKILL_FILE } from "@/core/writing/skill";
import { packageRoot } from "@/node/package";
import { listPaths } from "../conversation/files";
import type { Hub } from "../hub/hub";

/** The folders of a commit that hold a skill. */
export async function listSkills(hub: Hub, commit: string): Promise<string[]> {
  return (await listPaths(hub, commit)).filter((path) => posix.basename(path) === SKILL_FILE).map(posix.dirname);
}

export async function readOwnSkill(): Promise<string> {
  const path = join(packageRoot, "skills", "ralph-fleet-prd", SKILL_FILE);
  return readSkill(path, await readFile(path, "utf8")).instructions;
}

/** `name` is the skill's folder in the repository, or that folder's own name. */
export async function readProjectSkill(hub: Hub, commit: string, name: string): Promise<string> {
  const folders = await listSkills(hub, commit);
  const wanted = posix.join(posix.basename(name) === SKILL_FILE ? posix.dirname(name) : name, ".").replace(/\/$/, "");
  const folder = folders.find((each) => each === wanted) ?? folders.find((each) => posix.basename(each) === wanted);
  const path = posix.join(folder ?? wanted, SKILL_FILE);
  const text = await hub.readText(await hub.treeOf(commit), path);
  if (folder === undefined || text === null) {
    const known = folders.length > 0 ? ` It has ${listSome(folders)}.` : "";
    throw new UserError("bad_input", `The repository has no skill "${name}": a folder with a ${SKILL_FILE}.${known}`);
  }
  return `(This guide is ${path}. Files that it names lie beside it.)\n\n${readSkill(path, text).instructions}`;
}
