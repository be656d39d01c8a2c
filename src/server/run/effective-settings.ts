import { posix } from "node:path";
import { UserError } from "@/core/errors";
import { addChecks } from "@/core/member-settings";
import { proposeChecks } from "@/core/proof/propose";
import type { KeyedStory } from "@/core/selection";
import { resolveSettings, type SettingName, type Settings, type SettingsLayer } from "@/core/settings";
import { may } from "../auth/actor";
import type { Project } from "../database/generated/client";
import type { Hub } from "../hub/hub";
import type { Context } from "../operation";
import { profileAgent } from "../profile/require-choices";
import { authorizeRunSettings } from "../settings/authorize-run";
import { firstInstalledAgent } from "./agent-choice";
import { loadSettingLayers } from "./setting-layers";

export const GRAPH_PARALLEL = 3;

type Layers = Awaited<ReturnType<typeof loadSettingLayers>>;

interface Facts {
  project: Project;
  layer: SettingsLayer;
  /** The stored ones, if they have been read already. */
  layers?: Layers;
  hub: Hub;
  /** The tree that checks are proposed from: the user's own, never one that an agent has changed. */
  tree: string;
  prdPaths: string[];
  stories: KeyedStory[];
}

/** A PRD that declares no dependencies implies its order, whatever the run's other PRDs declare. */
function isGraph(stories: KeyedStory[]): boolean {
  const declares = ({ definition }: KeyedStory) => definition.dependsOn.length > 0;
  const paths = new Set(stories.map(({ definition }) => definition.prdPath));
  const prds = [...paths].map((path) => stories.filter(({ definition }) => definition.prdPath === path));
  return stories.some(declares) && prds.every((own) => own.length === 1 || own.some(declares));
}

type Resolved = ReturnType<typeof resolveSettings>;

function derive<Name extends SettingName>({ settings, sources }: Resolved, name: Name, value: Settings[Name]): void {
  if (settings[name] !== null || value === null) return;
  settings[name] = value;
  sources[name] = "repository";
}

const resolveMaintained = ({ server, project }: Layers) => resolveSettings({ server, project });

/** What admins and maintainers have set, without anyone's own choices. */
export async function loadMaintainedSettings(context: Context, project: Project): Promise<Settings> {
  return resolveMaintained(await loadSettingLayers(context, project)).settings;
}

/** The layers, with the set-up and checks that none of them decides worked out from the repository. */
export async function projectSettings(
  context: Context,
  { project, layer, layers: given, hub, tree }: Omit<Facts, "prdPaths" | "stories">,
) {
  const layers = given ?? (await loadSettingLayers(context, project));
  const resolved = resolveSettings({ ...layers, run: layer });
  const maintained = resolveMaintained(layers);
  const proposal = await proposeChecks(new Set((await hub.tree(tree)).keys()), (path) => hub.readText(tree, path));
  for (const each of [resolved, maintained]) {
    derive(each, "checks", proposal.checks);
    if (each.sources.setup === "default") derive(each, "setup", proposal.setup);
  }
  authorizeRunSettings(context.actor, project.id, resolved.settings, maintained.settings);
  if (!may(context.actor, "project:configure", project.id)) {
    resolved.settings.checks = addChecks(maintained.settings.checks ?? [], resolved.settings.checks ?? []);
    if (maintained.settings.secretsFor !== "members") resolved.settings.secretsFor = "nobody";
  }
  return resolved;
}

/** Those, with what follows from the PRD and the workers. */
export async function effectiveSettings(context: Context, { prdPaths, stories, ...facts }: Facts) {
  const resolved = await projectSettings(context, facts);
  const { settings, sources } = resolved;
  derive(resolved, "parallel", isGraph(stories) ? GRAPH_PARALLEL : 1);
  derive(resolved, "progressPath", posix.join(posix.dirname(prdPaths[0] ?? ""), "progress.txt"));
  const personId = await context.accounting.catalog.personOf(context.actor);
  settings.agent = profileAgent(context, settings, personId) ?? settings.agent ?? (await firstInstalledAgent(context));
  if (prdPaths.includes(settings.progressPath ?? "")) {
    throw new UserError("bad_input", `${settings.progressPath} cannot be both a PRD and the progress file.`);
  }
  return { settings, sources };
}
