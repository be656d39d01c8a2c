import { beyondMember } from "@/core/member-settings";
import type { SettingName, SettingSource, SettingSources, Settings } from "@/core/settings";
import { isReadOnly } from "@/core/workflow/schema";
import { may } from "../auth/actor";
import type { Project } from "../database/generated/client";
import { fromJson } from "../engine/rows";
import type { Session } from "../engine/session";
import type { Context } from "../operation";
import { authorizeWorkflow } from "./authorize-workflow";
import { projectSettings } from "./effective-settings";
import { authorizeSteering } from "./may-steer";
import { loadSettingLayers } from "./setting-layers";

const CHOSEN: SettingSource[] = ["person", "environment", "run"];

function pick(from: Settings, names: SettingName[]): Partial<Settings> {
  return Object.fromEntries(names.map((name) => [name, from[name]]));
}

/**
 * A restart is a start, so it gets nothing that its person could not give a new run today. For a member, what was
 * chosen for the earlier run must be a member's choice, and what that took from the project is taken from it anew.
 */
export async function restartSettings(context: Context, project: Project, session: Session): Promise<Settings> {
  const { hub, loaded } = session;
  const { settings, workflow } = loaded.state;
  await authorizeSteering(context, project.id, loaded.state);
  if (may(context.actor, "project:configure", project.id)) return settings;
  const sources = fromJson<SettingSources>(loaded.row.settingSources);
  // A read-only run has no checks, whatever was chosen, and the progress file lies beside the PRD.
  const isFixed = (name: SettingName) =>
    name === "checks" ? isReadOnly(workflow) : name === "progressPath" && sources[name] === "repository";
  const names = (Object.keys(settings) as SettingName[]).filter((name) => !isFixed(name));
  const chosen = names.filter((name) => CHOSEN.includes(sources[name]));
  const { settings: today } = await projectSettings(context, {
    project,
    hub,
    tree: await hub.treeOf(loaded.row.baseCommit),
    layers: { ...(await loadSettingLayers(context, project)), person: {} },
    layer: pick(settings, chosen),
  });
  const outdated = beyondMember(pick(settings, names), today);
  const renewed = { ...settings, ...pick(today, isFixed("checks") ? outdated : [...outdated, "checks"]) };
  await authorizeWorkflow(context, { project, workflow, settings: renewed });
  return renewed;
}
