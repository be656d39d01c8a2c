import { UserError } from "../errors";
import type { SettingsLayer } from "../settings";
import { readText, SETTING_NAMES, spelledName, variableName } from "./spelling";

/** The settings among a command's variables, such as RALPH_FLEET_MAX_ITERATIONS. An empty one counts as unset. */
export function readEnvironmentLayer(variables: Record<string, string | undefined>): SettingsLayer {
  const layer: SettingsLayer = {};
  for (const name of SETTING_NAMES) {
    const text = variables[variableName(name)]?.trim();
    if (!text) continue;
    const reading = readText(spelledName(name), text);
    if (reading.problem !== undefined) throw new UserError("bad_input", `${variableName(name)}: ${reading.problem}`);
    Object.assign(layer, reading.layer);
  }
  return layer;
}
