import { widensConfinement } from "@/core/network/settings";
import type { SettingsLayer } from "@/core/settings";
import { type Actor, authorize } from "../auth/actor";

/** Whoever may start a run may not, by its own settings, give it more than its project has. */
export function authorizeRunSettings(actor: Actor, projectId: string, settings: SettingsLayer): void {
  if (settings.sandbox === false) authorize(actor, "sandbox:disable");
  if (widensConfinement(settings)) authorize(actor, "project:configure", projectId);
}
