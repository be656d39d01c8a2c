import type { SettingsLayer } from "@/core/settings";

/** Those that many commands have. With no other, the settings' schema need not be loaded. */
const MAY_BE_A_SETTING = /^RALPH_FLEET_(?!(HOME|URL|TOKEN|REMOTE)$)/;

export async function withEnvironment(flags: SettingsLayer) {
  if (!Object.keys(process.env).some((name) => MAY_BE_A_SETTING.test(name)))
    return { settings: flags, fromEnvironment: [] };
  return (await import("../config/environment")).overEnvironment(flags);
}
