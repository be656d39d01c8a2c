import { constants } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { UserError } from "@/core/errors";
import { cleanText } from "@/core/text";
import { modeOfFile } from "@/core/workflow/prompt-modes";
import { MAX_REQUEST_CHARS } from "@/core/workflow/standing-story";
import type { Hub } from "../hub/hub";
import type { Source } from "../hub/remote";
import { fromEntryName } from "../hub/tree";

/** Those in a tree and, for a repository on this machine, those that are not committed yet. */
export async function listPromptModes(
  { sourceKind, source }: Source,
  hub: Hub,
  tree: string | null,
): Promise<string[]> {
  const committed = tree ? [...(await hub.tree(tree)).keys()].map(fromEntryName) : [];
  const onDisk = sourceKind === "path" ? await readdir(source).catch(() => []) : [];
  return [...new Set([...committed, ...onDisk].flatMap((name) => modeOfFile(name) ?? []))].sort();
}

/** Only a prompt mode's file, and no link: anyone who may start a run can name a prompt file. */
async function readFromCheckout({ sourceKind, source }: Source, path: string): Promise<string | null> {
  if (sourceKind !== "path" || modeOfFile(path) === null) return null;
  const flag = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
  return readFile(join(source, path), { encoding: "utf8", flag }).catch(() => null);
}

/** A step's prompt file as it is now: in the person's checkout, else in the first of the commits that has it. */
export async function readPromptFile(project: Source, hub: Hub, path: string, commits: string[]): Promise<string> {
  let text = await readFromCheckout(project, path);
  for (const commit of commits) text ??= await hub.readText(await hub.treeOf(commit), path);
  if (!text?.trim()) throw new UserError("bad_input", `The prompt file ${path} is missing or empty.`);
  if (/[\0\uFFFD]/.test(text)) throw new UserError("bad_input", `${path} is not UTF-8. Save it as that.`);
  if (text.length > MAX_REQUEST_CHARS) throw new UserError("bad_input", `${path} is too long for a prompt.`);
  return cleanText(text);
}
