import { beforeAndAfter } from "../before-and-after";
import { repositoryPathSchema } from "../checks";
import { UserError } from "../errors";
import type { SettingName, SettingsLayer } from "../settings";
import { PROJECT_FILE } from "./project-file-name";
import { readDocument } from "./read-document";
import { findSetting, type Reading, readValue, SETTING_NAMES } from "./spelling";

function read(text: string): { layer: SettingsLayer; problems: string[] } {
  const layer: SettingsLayer = {};
  const problems = Object.entries(readDocument(PROJECT_FILE, text)).flatMap(([key, written]) => {
    const name = findSetting(key);
    const reading: Reading = name && name in layer ? { problem: "It is set twice" } : readValue(key, written);
    if (reading.problem !== undefined) return [`${PROJECT_FILE}, ${key}: ${reading.problem}`];
    Object.assign(layer, reading.layer);
    return [];
  });
  return { layer, problems };
}

/** Refuses the whole file for one wrong key: a limit with a typing error in it would not hold. */
export function readProjectFile(text: string): SettingsLayer {
  const { layer, problems } = read(text);
  if (problems.length > 0) throw new UserError("bad_input", problems.slice(0, 10).join("\n"));
  return layer;
}

/**
 * How the file differs from the accepted one. Only that is applied, so that what has been changed in the dashboard
 * since stays. Other line ends, comments or another order change nothing.
 */
export function patchOfFile(accepted: string | null, text: string): { set: SettingsLayer; unset: SettingName[] } {
  const { before, after } = beforeAndAfter(read(accepted ?? "").layer, readProjectFile(text));
  return { set: after, unset: SETTING_NAMES.filter((name) => name in before && !(name in after)) };
}

/** The file with the text of the prompt that `promptPath` names in it, so that a person accepts both as one. */
export async function withItsPrompt(text: string, readFile: (path: string) => Promise<string | null>): Promise<string> {
  const { promptPath, ...settings } = readDocument(PROJECT_FILE, text);
  if (promptPath === undefined) return text;
  const refuse = (why: string) => new UserError("bad_input", `${PROJECT_FILE}, promptPath: ${why}.`);
  if ("promptTemplate" in settings) throw refuse("Leave out either this or promptTemplate");
  const path = repositoryPathSchema.safeParse(promptPath).data;
  if (path === undefined) throw refuse("Use a relative path inside the repository");
  const promptTemplate = await readFile(path);
  if (promptTemplate === null) throw refuse(`There is no ${path}`);
  return JSON.stringify({ ...settings, promptTemplate });
}
