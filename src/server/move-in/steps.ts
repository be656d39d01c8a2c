import { UserError } from "@/core/errors";
import type { FoundProfile, Takeover, Unused } from "@/core/move-in/takeover";
import type { SettingsLayer } from "@/core/settings";
import type { Context } from "../operation";
import { saveProfile } from "../profile/save";

/** Each thing is made by the operation that makes it otherwise. One that is refused is named, and the rest go on. */
export class Steps {
  readonly failures: Unused[] = [];

  async take(place: string, step: () => Promise<unknown>): Promise<boolean> {
    try {
      await step();
      return true;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.failures.push({ place, reason: error.message });
      return false;
    }
  }
}

/** Never replaces one: other projects and people may use a profile of that name. */
async function addProfile(context: Context, { from, ...profile }: FoundProfile, isShared: boolean) {
  const recipe = ({ name, agent, command, flags }: typeof profile) => JSON.stringify([name, agent, command, flags]);
  const { catalog } = context.accounting;
  const personId = await catalog.personOf(context.actor);
  const usable = catalog.profiles.filter((known) => known.isShared || (!isShared && known.ownerId === personId));
  if (!usable.some((known) => recipe(known) === recipe(profile))) await saveProfile(context, { ...profile, isShared });
}

/** Answers with the settings, less any that would name a profile which could not be added. */
export async function addProfiles(context: Context, takeover: Takeover, steps: Steps, whose: "shared" | "own") {
  const settings: SettingsLayer = { ...takeover.settings };
  for (const profile of takeover.profiles) {
    if (await steps.take(profile.from, () => addProfile(context, profile, whose === "shared"))) continue;
    if (settings.profile === profile.name) settings.profile = undefined;
    settings.fallbackProfiles &&= settings.fallbackProfiles.filter((name) => name !== profile.name);
  }
  return settings;
}
