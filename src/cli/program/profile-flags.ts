import { type Command, InvalidArgumentError, Option } from "commander";
import type { SettingsLayer } from "@/core/settings";
import { dollars, filled, repeated, wholeNumber } from "./values";

export interface ProfileFlags {
  profile?: string;
  fallback?: string[];
  ladder?: string[];
  ladderFailures?: number;
  stepProfile?: Record<string, string>;
  storyProfile?: Record<string, string>;
  maxStoryCost?: number;
}

function pairs(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, key, profile] = /^(.+)=([^=]+)$/.exec(text) ?? [];
  if (!key || !profile) throw new InvalidArgumentError("Write it as NAME=PROFILE.");
  return { ...earlier, [key]: profile };
}

export function addProfileFlags(command: Command): Command {
  return command
    .optionsGroup("Profiles:")
    .addOption(
      new Option("--profile <name>", "a saved agent, model and credential")
        .argParser(filled)
        .conflicts(["agent", "agentCommand"]),
    )
    .option("--fallback <profile>", "goes on with the work while a credential is at its limit", repeated)
    .option("--ladder <cheap,strong>", "profiles that a story moves up after failures", (text) => text.split(","))
    .option("--ladder-failures <n>", "failures on one rung", wholeNumber(1, 1_000))
    .option("--step-profile <step=profile>", "the profile of one step, such as review=strong", pairs)
    .option("--story-profile <id=profile>", "the profile of one story", pairs)
    .option("--max-story-cost <usd>", "money for one story", dollars);
}

export function profileLayer({ profile, ladder, ladderFailures, ...flags }: ProfileFlags): SettingsLayer {
  return {
    ...{ profile, ladder, ladderFailures },
    fallbackProfiles: flags.fallback,
    stepProfiles: flags.stepProfile,
    storyProfiles: flags.storyProfile,
    maxStoryCostUsd: flags.maxStoryCost,
  };
}
