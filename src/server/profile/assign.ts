import { z } from "zod";
import { profileNameSchema } from "@/core/profiles/settings";
import { runInputSchema } from "@/protocol/inputs";
import { defineOperation } from "../operation";
import { adjust, controlRun } from "../run/controls";

function withEntry(map: Record<string, string>, key: string, value: string | null): Record<string, string> {
  const others = Object.entries(map).filter(([name]) => name !== key);
  return Object.fromEntries(value === null ? others : [...others, [key, value]]);
}

/** Gives one story or one step of a run its own profile, from its next iteration. Null takes that back. */
export const assignProfile = defineOperation({
  permission: "run:control",
  input: runInputSchema.extend({
    to: z.enum(["story", "step"]),
    name: z.string().min(1).max(500),
    profile: profileNameSchema.nullable(),
  }),
  run: (context, { run, to, name, profile }) =>
    controlRun(context, run, (session) => {
      const { storyProfiles, stepProfiles } = session.state.settings;
      const change =
        to === "story"
          ? { storyProfiles: withEntry(storyProfiles, session.story(name).key, profile) }
          : { stepProfiles: withEntry(stepProfiles, name, profile) };
      return adjust(context, session, change);
    }),
});
