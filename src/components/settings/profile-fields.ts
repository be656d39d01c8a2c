import type { ProfileSettings } from "@/core/profiles/settings";
import { splitList } from "@/lib/form";
import type { SettingField } from "./fields";
import { NUMBER, type TextFormat } from "./formats";

const NAMES: TextFormat = { write: (list) => [list].flat().join(", "), read: (text) => splitList(text, ",") };
const PAIRS: TextFormat = {
  write: (map) =>
    Object.entries(map ?? {})
      .map((pair) => pair.join("="))
      .join(", "),
  read(text) {
    const pairs = splitList(text, ",").map((pair) => pair.split(/\s*=\s*/));
    return pairs.every((pair) => pair.length === 2) ? Object.fromEntries(pairs) : undefined;
  },
  advice: "Use pairs such as review=strong, with commas between them",
};

export const PROFILE_FIELDS: Record<keyof ProfileSettings, SettingField> = {
  profile: {
    label: "Profile",
    help: "An agent with its model, flags and credential, from the Agents page.",
    control: "profile",
    unset: "None",
  },
  fallbackProfiles: {
    label: "Fallback profiles",
    help: "Tried in order while a credential is at its limit. Without one the run waits.",
    control: NAMES,
  },
  ladder: {
    label: "Ladder",
    help: "Profiles, the cheapest first: cheap, strong. A story moves up after failures.",
    control: NAMES,
  },
  ladderFailures: { label: "Failures on a rung", help: "After these a story moves up the ladder.", control: NUMBER },
  stepProfiles: { label: "Profiles of steps", help: "Such as review=strong.", control: PAIRS },
  storyProfiles: { label: "Profiles of stories", help: "Such as US-003=strong.", control: PAIRS },
  maxStoryCostUsd: {
    label: "Cost of a story",
    help: "In US dollars. At this the story fails, and its work is kept.",
    control: NUMBER,
    unset: "As the run allows",
  },
};
