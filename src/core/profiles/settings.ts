import { z } from "zod";

const MAX_LISTED_PROFILES = 10;

export const profileNameSchema = z
  .string()
  .trim()
  .regex(/^[A-Za-z0-9][\w.-]{0,49}$/, "Use up to 50 letters, digits, dots, dashes and underscores");

const profileList = z.array(profileNameSchema).max(MAX_LISTED_PROFILES);
const profileMap = z.record(z.string().min(1).max(500), profileNameSchema);

/** Each names a profile, or an agent, which stands for that agent with its own defaults. */
export const profileSettings = {
  /** Null: `agent`, `agentCommand` and `model` say it all. */
  profile: profileNameSchema.nullable(),
  /** Tried in order while a story's own profile is at a limit. */
  fallbackProfiles: profileList,
  /** The cheapest first. It takes the place of `profile` for work. */
  ladder: profileList,
  /** Failed attempts that take a story one rung up. */
  ladderFailures: z.number().int().positive().max(1_000),
  stepProfiles: profileMap,
  storyProfiles: profileMap,
  maxStoryCostUsd: z.number().positive().max(1_000_000).nullable(),
};
export type ProfileSettings = z.infer<z.ZodObject<typeof profileSettings>>;

export const DEFAULT_PROFILE_SETTINGS: ProfileSettings = {
  profile: null,
  fallbackProfiles: [],
  ladder: [],
  ladderFailures: 2,
  stepProfiles: {},
  storyProfiles: {},
  maxStoryCostUsd: null,
};

export const ADJUSTABLE_PROFILE_SETTINGS = {
  profile: true,
  fallbackProfiles: true,
  ladder: true,
  ladderFailures: true,
  stepProfiles: true,
  storyProfiles: true,
  maxStoryCostUsd: true,
} as const;

type Layer = Partial<ProfileSettings> & { agent?: string | null; agentCommand?: string | null; model?: string | null };

/** A layer that chooses who works replaces the choice of the layers beneath, in whichever way those made it. */
export function displacedChoices({ agent, agentCommand, profile, model, ladder }: Layer): Layer {
  if (!agent && !agentCommand && !profile) return {};
  return {
    ...(ladder === undefined && { ladder: [] }),
    ...(profile === undefined && { profile: null }),
    ...(profile && model === undefined && { model: null }),
  };
}
