import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { badInput } from "./failures";
import { canAsk } from "./output/ask";
import { stderr } from "./output/terminal";
import { readTextFile } from "./read-file";

/**
 * Opens `text` in VISUAL or EDITOR, as a file called `name`, and hands the result to `save`. False if nothing was
 * changed. If `save` throws, the file stays, so that no typing is lost.
 */
export async function editText(name: string, text: string, save: (edited: string) => unknown): Promise<boolean> {
  const editor = process.env.VISUAL || process.env.EDITOR || (canAsk() && "vi");
  if (!editor) throw badInput("There is no terminal to edit in. Name an editor in VISUAL or EDITOR.");
  const folder = mkdtempSync(join(tmpdir(), "ralph-fleet-"));
  const path = join(folder, name);
  writeFileSync(path, text);
  try {
    // Through a shell, as git does it, since the variable may hold arguments.
    const { status } = spawnSync("sh", ["-c", `${editor} "$1"`, "sh", path], { stdio: "inherit" });
    if (status !== 0) throw badInput(`The editor (${editor}) failed, so nothing was saved.`);
    const edited = readTextFile(path);
    if (edited !== text) await save(edited);
    rmSync(folder, { recursive: true });
    return edited !== text;
  } catch (error) {
    stderr.line(`Your text is kept in ${path}.`);
    throw error;
  }
}
