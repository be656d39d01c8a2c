import { formatDuration, parseDuration } from "../format";
import { DEFAULT_SETTINGS, type SettingName, type SettingsLayer, settingsLayerSchema } from "../settings";
import { keepStart } from "../text";

// How people write settings, in the project file, the environment and `config set`: times have a unit in their value
// and none in their name, and a check may be just its command.

export const SETTING_NAMES = Object.keys(DEFAULT_SETTINGS) as SettingName[];

const isTime = (name: SettingName) => name.endsWith("Ms");
const holdsCommands = (name: SettingName) => name === "checks" || name.startsWith("hookOn");
const bare = (name: string) => name.replace(/[-_]/g, "").toLowerCase();

export const spelledName = (name: SettingName) => name.replace(/Ms$/, "");

export function variableName(name: SettingName): string {
  return `RALPH_FLEET_${spelledName(name).replace(/[A-Z]/g, "_$&").toUpperCase()}`;
}

/** `maxRuntime`, `max-runtime` and `maxRuntimeMs` are all the same. */
export function findSetting(written: string): SettingName | undefined {
  return SETTING_NAMES.find((name) => [name, spelledName(name)].map(bare).includes(bare(written)));
}

export type Reading = { layer: SettingsLayer; problem?: undefined } | { problem: string };

/** A value as it is stored. */
export function checkValue(name: SettingName, value: unknown): Reading {
  const { data, error } = settingsLayerSchema.safeParse({ [name]: value });
  if (data) return { layer: data };
  // Not for a time, whose unit would be a guess.
  if (typeof value === "string" && /^\d+(\.\d+)?$/.test(value) && !isTime(name)) return checkValue(name, Number(value));
  return { problem: error.issues[0]?.message ?? "It is not valid" };
}

function toCheck(written: unknown): unknown {
  if (typeof written === "string") return { command: written };
  if (typeof written !== "object" || written === null || !("timeout" in written)) return written;
  const { timeout, ...check } = written;
  return { ...check, timeoutMs: parseDuration(String(timeout)) ?? timeout };
}

/** A value of a YAML or JSON document, under the key that it had there. */
export function readValue(key: string, written: unknown): Reading {
  const name = findSetting(key);
  if (!name) return { problem: "There is no such setting. `ralph-fleet config show` lists them" };
  if (isTime(name) && written !== null && !bare(key).endsWith("ms")) {
    const ms = parseDuration(String(written));
    return ms === null ? { problem: "Use a time with its unit, such as 90s or 1h30m" } : checkValue(name, ms);
  }
  const value = holdsCommands(name) && typeof written === "string" ? [written] : written;
  return checkValue(name, name === "checks" && Array.isArray(value) ? value.map(toCheck) : value);
}

function fromJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** The text of a variable or an argument: JSON, else as it stands, else a list with commas. */
export function readText(key: string, text: string): Reading {
  const [asJson, list] = [readValue(key, fromJson(text)), text.split(",").map((item) => item.trim())];
  // JSON that does not fit must not pass for a command.
  if (/^[[{]\s*["{\]]/.test(text)) return asJson;
  return [asJson, readValue(key, text), readValue(key, list)].find(({ problem }) => problem === undefined) ?? asJson;
}

/** On one line, and readable again by `readText`. */
export function showValue(name: SettingName, value: unknown): string {
  if (isTime(name) && typeof value === "number") {
    return parseDuration(formatDuration(value)) === value ? formatDuration(value) : `${value}ms`;
  }
  return typeof value === "string" && !/\p{Cc}/u.test(value) ? value : JSON.stringify(value);
}

export const showBriefly = (name: SettingName, value: unknown) => keepStart(showValue(name, value), 120);

/** For a person who is to accept it: text with its lines, and each command of a hook on its own. */
export function showWhole(name: SettingName, value: unknown): string {
  if (name.startsWith("hookOn") && Array.isArray(value) && value.length > 0) return value.join("\n");
  return typeof value === "string" ? value.trimEnd() : showValue(name, value);
}

export function entriesOf(layer: SettingsLayer): [SettingName, unknown][] {
  return SETTING_NAMES.flatMap((name) => (layer[name] === undefined ? [] : [[name, layer[name]]]));
}

/** What a person must see before they accept it: it is executed, opens the sandbox, or writes to the remote. */
export function isSensitive(name: SettingName): boolean {
  return (
    holdsCommands(name) ||
    /Command$|^(setup|services|sandbox|network|allowedHosts|forwards|push|landOnMain|tag)$/.test(name)
  );
}
