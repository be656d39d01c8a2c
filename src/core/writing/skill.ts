import { UserError } from "../errors";
import { byteLength, cleanText } from "../text";

export const SKILL_FILE = "SKILL.md";
export const MAX_SKILL_BYTES = 50_000;

/** A SKILL.md as its optional YAML header and its instructions. */
export function readSkill(path: string, file: string): { header: string; instructions: string } {
  if (byteLength(file) > MAX_SKILL_BYTES) throw new UserError("bad_input", `${path} is over the limit of 50 KB.`);
  const text = cleanText(file);
  const [whole = "", header = ""] = /^---[ \t]*\n([\s\S]*?\n)??---[ \t]*(?:\n|$)/.exec(text) ?? [];
  const instructions = text.slice(whole.length).trim();
  if (!instructions) throw new UserError("bad_input", `${path} has no instructions.`);
  return { header, instructions };
}
