import { parseJsonTree, toValue } from "@/core/prd/json/tree";
import { explainRefusal } from "@/core/prd/refusal";
import { type SettingName, type SettingsLayer, settingsLayerSchema } from "@/core/settings";
import { badInput } from "../failures";
import type { SettingFlags } from "../program/setting-flags";
import { readTextFile } from "../read-file";

/** The flags that are not named like their setting. */
const FLAG_OF = {
  maxCostUsd: "maxCost",
  maxRuntimeMs: "maxRuntime",
  iterationTimeoutMs: "iterationTimeout",
  idleTimeoutMs: "idleTimeout",
  checkTimeoutMs: "checkTimeout",
  delayMs: "delay",
  checks: "check",
} as const satisfies Partial<Record<SettingName, keyof SettingFlags>>;

function flagOf(setting: string): string {
  return setting in FLAG_OF ? FLAG_OF[setting as keyof typeof FLAG_OF] : setting;
}

/** The run's own layer of settings: the --settings file, and the flags over it. */
export function readSettings(flags: SettingFlags): SettingsLayer {
  const values: Record<string, unknown> = {
    ...flags,
    check: flags.checks === false ? [] : flags.check && [...new Set(flags.check)].map((command) => ({ command })),
    // Commander makes a --no- flag true when it is left out, which must not override the project.
    sandbox: flags.sandbox === false ? false : undefined,
    review: flags.review || flags.reviewAgent || flags.reviewAgentCommand || flags.reviewModel ? true : undefined,
    agent: flags.agentCommand === undefined ? flags.agent : "command",
  };
  const given = Object.keys(settingsLayerSchema.shape)
    .map((setting) => [setting, values[flagOf(setting)]])
    .filter(([, value]) => value !== undefined);
  const fromFlags = validate(Object.fromEntries(given), ([setting]) => {
    return `--${flagOf(String(setting)).replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  });
  return { ...(flags.settings ? readSettingsFile(flags.settings) : {}), ...fromFlags };
}

function readSettingsFile(path: string): SettingsLayer {
  const text = readTextFile(path);
  const value = explainRefusal({ path, text }, () => toValue(parseJsonTree(text)));
  return validate(value, (keys) => (keys.length > 0 ? `${path}, ${keys.join(".")}` : path));
}

function validate(value: unknown, placeOf: (path: PropertyKey[]) => string): SettingsLayer {
  const result = settingsLayerSchema.safeParse(value);
  if (result.success) return result.data;
  throw badInput(result.error.issues.map(({ path, message }) => `${placeOf(path)}: ${message}`).join("\n"));
}
