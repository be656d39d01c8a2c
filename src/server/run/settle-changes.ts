import { withoutUndefined } from "@/core/collections";
import type { RunState } from "@/core/engine/state";
import { type AdjustableSettings, type SettingSources, withImpliedAgents } from "@/core/settings";
import type { Run } from "../database/generated/client";
import { fromJson } from "../engine/rows";
import type { Context } from "../operation";
import { profileAgent, requireChoices } from "../profile/require-choices";
import { authorizeRunSettings } from "../settings/authorize-run";

/** Completes and checks a change to a run's settings. `personId` is whose credentials the run uses. */
export async function settleChanges(
  context: Context,
  { projectId, settingSources, personId }: Pick<Run, "projectId" | "settingSources"> & { personId: string | null },
  state: RunState,
  requested: AdjustableSettings,
): Promise<{ settings: AdjustableSettings; sources: SettingSources }> {
  const agent = profileAgent(context, { profile: requested.profile }, personId);
  const implied = withImpliedAgents({ ...requested, ...(agent && { agent }) });
  const settings = withoutUndefined(implied);
  const names = Object.keys(settings);
  authorizeRunSettings(context.actor, projectId, settings, state.settings);
  if (names.some((name) => /agent|profile|ladder/i.test(name))) {
    await requireChoices(
      context,
      projectId,
      { ...state, settings: { ...state.settings, ...settings } },
      settings,
      personId,
    );
  }
  const own = Object.fromEntries(names.map((name) => [name, "run"]));
  return { settings, sources: { ...fromJson<SettingSources>(settingSources), ...own } };
}
