import { setTimeout as sleep } from "node:timers/promises";
import { describePullState, LIVE_STATES, type PullRequestView } from "@/core/forge/pull-request";
import type { RunDetail } from "@/protocol/views";
import type { Server } from "../connection/connect";
import type { Part } from "../output/terminal";

const PATIENCE_MS = 20_000;

export async function readPullRequest({ api }: Pick<Server, "api">, { run, settings }: RunDetail) {
  return settings.pullRequest ? api.forge.pullRequest.query({ run: run.id }) : null;
}

function isUnderWay(pull: PullRequestView, { run, settings }: RunDetail): boolean {
  if (pull.trouble || run.head === run.baseCommit || !LIVE_STATES.some((live) => live === pull.state)) return false;
  const isToBeReady = run.status === "completed" && settings.pullRequestDraft === "until_completed";
  return pull.url === null || pull.pushed !== run.head || (isToBeReady && pull.isDraft);
}

/** The last push follows the run's end by a moment. */
export async function awaitPullRequest(server: Server, detail: RunDetail): Promise<PullRequestView | null> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const pull = await readPullRequest(server, detail);
    if (!pull || !isUnderWay(pull, detail) || Date.now() > deadline) return pull;
    await sleep(250);
  }
}

export function pullRequestLines(pull: PullRequestView | null): Part[][] {
  if (!pull) return [];
  const state = describePullState(pull);
  const trouble: Part[][] = pull.trouble ? [[["yellow", `  ${pull.trouble}`]]] : [];
  return [[["bold", "Pull request: "], pull.url ? `${pull.url} (${state})` : state], ...trouble];
}
