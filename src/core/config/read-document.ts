import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import { isRecord } from "../collections";
import { messageOf, UserError } from "../errors";
import { cleanText } from "../text";

export const MAX_CONFIG_CHARS = 100_000;

export type Table = Record<string, unknown>;

export const isTable = (value: unknown): value is Table => isRecord(value) && !(value instanceof Date);

/** The keys and values of a TOML, YAML or JSON file. An empty one has none. */
export function readDocument(path: string, text: string): Table {
  const refuse = (problem: string) => new UserError("bad_input", `${path}: ${problem}`);
  if (text.length > MAX_CONFIG_CHARS) throw refuse(`It has more than ${MAX_CONFIG_CHARS} characters.`);
  const clean = cleanText(text);
  let document: unknown;
  try {
    document = path.endsWith(".toml") ? parseToml(clean) : parseYaml(clean, { logLevel: "error", merge: true });
    // An alias may hold itself.
    JSON.stringify(document);
  } catch (error) {
    throw refuse(messageOf(error).trim());
  }
  if (document === null) return {};
  if (isTable(document)) return document;
  throw refuse("It must hold keys with their values.");
}
