import { z } from "zod";
import { UserError } from "@/core/errors";
import { namedChoice, runChoice } from "@/core/profiles/choice";
import { recipeFor, unknownProfile } from "@/core/profiles/profile";
import { resolveSettings, settingsLayerSchema } from "@/core/settings";

import { defineOperation } from "../operation";
import { findProject } from "../project/find";
import { firstInstalledAgent } from "../run/agent-choice";
import { loadSettingLayers } from "../run/setting-layers";
import { actorMeans, billFor } from "./bill";

/** Who would work, and at whose cost, if the caller started a run with these settings now. */
export const getCurrentProfile = defineOperation({
  permission: "read",
  input: z.object({ projectId: z.string().optional(), settings: settingsLayerSchema.default({}) }),
  async run(context, { projectId, settings: layer }) {
    const { db, accounting } = context;
    const project = projectId === undefined ? undefined : await findProject(db, projectId);
    const { settings, sources } = resolveSettings({ ...(await loadSettingLayers(context, project)), run: layer });
    const [rung] = settings.ladder;
    const decidedBy = rung ? "ladder" : settings.profile ? "profile" : "agent";
    if (decidedBy === "agent") settings.agent ??= await firstInstalledAgent(context);
    const choice = rung ? namedChoice(rung) : runChoice(settings);
    const means = await actorMeans(context, projectId);
    const recipe = recipeFor(accounting.catalog.profiles, choice, means.personId);
    if (!recipe) throw new UserError("bad_input", unknownProfile(choice.profile));
    const { agent, command, model } = recipe;
    const { ladder, fallbackProfiles } = settings;
    const bill = billFor(recipe, means);
    return {
      profile: choice.profile,
      agent,
      command,
      model,
      source: sources[decidedBy],
      ladder,
      fallbackProfiles,
      bill,
    };
  },
});
