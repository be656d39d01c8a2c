import { withoutUndefined } from "@/core/collections";
import type { SettingsLayer } from "@/core/settings";
import { profileLayer } from "../program/profile-flags";
import type { SettingFlags } from "../program/setting-flags";

/** The run's own layer of settings: the --settings file, and the flags over it. */
export async function readSettings(flags: SettingFlags): Promise<SettingsLayer> {
  const { agentCommand, model, parallel, redBase, maxIterations, maxStoryIterations, maxFailures } = flags;
  const { setup, onFailure, reviewAgent, reviewAgentCommand, reviewModel } = flags;
  const layer: SettingsLayer = {
    ...{ agentCommand, model, parallel, redBase, maxIterations, maxStoryIterations, maxFailures },
    ...{ setup, onFailure, reviewAgent, reviewAgentCommand, reviewModel },
    agent: agentCommand === undefined ? flags.agent : "command",
    maxQuestions: flags.maxQuestions,
    ...profileLayer(flags),
    approval: flags.approval,
    hooksEnabled: flags.hooks === false ? false : undefined,
    maxCostUsd: flags.maxCost,
    maxRuntimeMs: flags.maxRuntime,
    iterationTimeoutMs: flags.iterationTimeout,
    idleTimeoutMs: flags.idleTimeout,
    checkTimeoutMs: flags.checkTimeout,
    delayMs: flags.delay,
    workerLabels: flags.workerLabel,
    ...{ mainBranch: flags.mainBranch, push: flags.push, landOnMain: flags.landOnMain, tag: flags.tag },
    ...{ pullRequest: flags.pullRequest, baseBranch: flags.baseBranch },
    network: flags.network,
    allowedHosts: flags.allowHost,
    forwards: flags.forward,
    checks: flags.checks === false ? [] : flags.check && [...new Set(flags.check)].map((command) => ({ command })),
    // Commander makes a --no- flag true when it is left out, which must not override the project.
    sandbox: flags.sandbox === false ? false : undefined,
    review: flags.review || reviewAgent || reviewAgentCommand || reviewModel ? true : undefined,
  };
  const fromFile =
    flags.settings === undefined ? {} : (await import("./settings-file")).readSettingsFile(flags.settings);
  return { ...fromFile, ...withoutUndefined(layer) };
}
