import { z } from "zod";
import { checkName } from "./check-name";
import { checkSchema, durationMsSchema, MAX_DURATION_MS, repositoryPathSchema, shellCommandSchema } from "./checks";
import { labelsSchema } from "./fleet/labels";
import { DEFAULT_FORGE_SETTINGS, forgeSettings } from "./forge/settings";
import { DEFAULT_HOOK_SETTINGS, hookSettings } from "./hooks/settings";
import { confinementSettings, DEFAULT_CONFINEMENT } from "./network/settings";
import {
  ADJUSTABLE_PROFILE_SETTINGS,
  DEFAULT_PROFILE_SETTINGS,
  displacedChoices,
  profileSettings,
} from "./profiles/settings";
import { servicesSchema } from "./project/services";
import { promptTemplateSchema } from "./prompt/settings";
import { DEFAULT_STEERING_SETTINGS, steeringSettings } from "./steering/settings";
import { MINUTE_MS } from "./time";
import { DEFAULT_MAIN_BRANCH_SETTINGS, mainBranchSettings } from "./workflow/settings";

const count = z.number().int().positive().max(1_000_000);
const word = z
  .string()
  .trim()
  .regex(/^[^\s-]\S*$/, "Use one word that does not start with a dash")
  .max(200);

const settingsSchema = z.strictObject({
  /** Null: the first one that a worker has. "command" runs agentCommand. */
  agent: word.nullable(),
  agentCommand: shellCommandSchema.nullable(),
  model: word.nullable(),
  setup: shellCommandSchema.nullable(),
  /** Globs of the files whose content decides whether the set-up runs again. Null: manifests and lock files. */
  setupInputs: z.array(z.string().min(1)).max(100).nullable(),
  /** Started afresh in the sandbox of each agent and each check. */
  services: servicesSchema,
  /** Null: proposed from the repository. */
  checks: z
    .array(checkSchema)
    .max(50)
    .refine((checks) => new Set(checks.map(checkName)).size === checks.length, "Two checks have the same name")
    .nullable(),
  /** Null: 3 for a PRD with dependencies, else 1. */
  parallel: count.max(256).nullable(),
  redBase: z.enum(["ask", "repair"]),
  /** After a failed attempt: try the story again within its limits, give it up, or stop the run. */
  onFailure: z.enum(["retry", "skip", "stop"]),
  review: z.boolean(),
  reviewAgent: word.nullable(),
  reviewAgentCommand: shellCommandSchema.nullable(),
  reviewModel: word.nullable(),
  /** Null: bounded by maxStoryIterations alone. */
  maxIterations: count.nullable(),
  maxStoryIterations: count,
  /** The same failure, this many times running, fails a story. */
  maxFailures: count,
  /** Questions that the agent may ask for one story, outside interactive steps. */
  maxQuestions: z.number().int().min(0).max(100),
  maxCostUsd: z.number().positive().max(1_000_000),
  maxRuntimeMs: durationMsSchema,
  iterationTimeoutMs: durationMsSchema,
  idleTimeoutMs: durationMsSchema,
  /** Also the set-up's timeout. */
  checkTimeoutMs: durationMsSchema,
  delayMs: z.number().int().min(0).max(MAX_DURATION_MS),
  /** The PRD of a run that names none. Null: the one in the usual places. */
  prdPath: repositoryPathSchema.nullable(),
  /** Null: progress.txt beside the first PRD. */
  progressPath: repositoryPathSchema.nullable(),
  /** The folder of a SKILL.md that guides a PRD chat. Null: our own. */
  prdSkill: repositoryPathSchema.nullable(),
  /** Handlebars, for the work on a story. Null: the built-in prompt. */
  promptTemplate: promptTemplateSchema.nullable(),
  sandbox: z.boolean(),
  /** Whose runs get the project's secrets. A member's run that may not have them has "nobody". */
  secretsFor: z.enum(["maintainers", "members", "nobody"]),
  /** Jobs go only to workers that have all of these. */
  workerLabels: labelsSchema,
  ...profileSettings,
  ...confinementSettings,
  ...mainBranchSettings,
  ...forgeSettings,
  ...hookSettings,
  ...steeringSettings,
});
export type Settings = z.infer<typeof settingsSchema>;
export type SettingName = keyof Settings;

/** What one layer says. A key that is left out is inherited. */
export const settingsLayerSchema = settingsSchema.partial();
export type SettingsLayer = z.infer<typeof settingsLayerSchema>;

/** What a person may change on a run that has started. */
export const adjustableSettingsSchema = settingsLayerSchema.pick({
  parallel: true,
  redBase: true,
  approval: true,
  maxIterations: true,
  maxStoryIterations: true,
  maxFailures: true,
  maxQuestions: true,
  maxCostUsd: true,
  maxRuntimeMs: true,
  iterationTimeoutMs: true,
  idleTimeoutMs: true,
  delayMs: true,
  workerLabels: true,
  agent: true,
  agentCommand: true,
  ...ADJUSTABLE_PROFILE_SETTINGS,
  model: true,
});
export type AdjustableSettings = z.infer<typeof adjustableSettingsSchema>;

export const DEFAULT_SETTINGS: Settings = {
  agent: null,
  agentCommand: null,
  model: null,
  setup: null,
  setupInputs: null,
  services: [],
  checks: null,
  parallel: null,
  redBase: "ask",
  onFailure: "retry",
  review: false,
  reviewAgent: null,
  reviewAgentCommand: null,
  reviewModel: null,
  maxIterations: null,
  maxStoryIterations: 5,
  maxFailures: 3,
  maxQuestions: 3,
  maxCostUsd: 50,
  maxRuntimeMs: 12 * 60 * MINUTE_MS,
  iterationTimeoutMs: 30 * MINUTE_MS,
  idleTimeoutMs: 10 * MINUTE_MS,
  checkTimeoutMs: 30 * MINUTE_MS,
  delayMs: 0,
  prdPath: null,
  progressPath: null,
  prdSkill: null,
  promptTemplate: null,
  sandbox: true,
  secretsFor: "maintainers",
  workerLabels: [],
  ...DEFAULT_PROFILE_SETTINGS,
  ...DEFAULT_CONFINEMENT,
  ...DEFAULT_MAIN_BRANCH_SETTINGS,
  ...DEFAULT_FORGE_SETTINGS,
  ...DEFAULT_HOOK_SETTINGS,
  ...DEFAULT_STEERING_SETTINGS,
};

const LAYERS = ["server", "person", "project", "environment", "run"] as const;
type LayerName = (typeof LAYERS)[number];
/** "repository": worked out from the repository or the PRD. */
export type SettingSource = "default" | "repository" | LayerName;
export type SettingSources = Record<SettingName, SettingSource>;

/** Naming a command is choosing the "command" agent. */
export function withImpliedAgents<Layer extends SettingsLayer>(layer: Layer): Layer {
  return {
    ...layer,
    ...displacedChoices(layer),
    ...(layer.agentCommand && !layer.agent && { agent: "command" }),
    ...(layer.reviewAgentCommand && !layer.reviewAgent && { reviewAgent: "command" }),
  };
}

export function resolveSettings(layers: Partial<Record<LayerName, SettingsLayer>>): {
  settings: Settings;
  sources: SettingSources;
} {
  const settings = { ...DEFAULT_SETTINGS };
  const sources = Object.fromEntries(Object.keys(settings).map((name) => [name, "default"])) as SettingSources;
  for (const layer of LAYERS) {
    for (const [name, value] of Object.entries(withImpliedAgents(layers[layer] ?? {}))) {
      if (value === undefined) continue;
      Object.assign(settings, { [name]: value });
      sources[name as SettingName] = layer;
    }
  }
  settings.allowedHosts = [...new Set(LAYERS.flatMap((layer) => layers[layer]?.allowedHosts ?? []))];
  return { settings, sources };
}
