import { isMemberSetting } from "../member-settings";
import type { SettingName } from "../settings";

/** A person's own defaults reach into every project, so they hold no command, path or confinement. */
export function isPersonalSetting(name: SettingName): boolean {
  return isMemberSetting(name) && !["checks", "sandbox", "network"].includes(name);
}
