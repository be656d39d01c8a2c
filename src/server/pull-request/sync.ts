import { UserError } from "@/core/errors";
import { repositoryPage } from "@/core/forge/address";
import { withOwnPart } from "@/core/forge/description";
import { LIVE_STATES, overallCi } from "@/core/forge/pull-request";
import { isAtRest } from "@/core/statuses";
import { SYSTEM } from "../auth/actor";
import type { PullRequest, Run } from "../database/generated/client";
import { findConnection } from "../forge/connection";
import { pushCommit } from "../hub/exchange";
import type { Services } from "../services";
import { type Pull, pullApi } from "./api";
import { forgeRemote } from "./branches";
import { describeRun, titleOf } from "./describe";
import { followUpCi, followUpReviews } from "./follow-up";
import type { Pass } from "./pass";
import { updateRow } from "./row";
import { takeInCommits } from "./take-in";

async function hasLaterRun({ db }: Services, { projectId, branch, createdAt }: Run): Promise<boolean> {
  return (await db.run.count({ where: { projectId, branch, createdAt: { gt: createdAt } } })) > 0;
}

/** Each story's commit has passed the checks, but for those that were red on the base and still are. */
function hasCheckedWork({ session: { state }, row }: Pass): boolean {
  const hasLanded = state.stories.some(({ commit, definition }) => commit !== null && !definition.merges);
  return state.baseChecked && state.redChecks.length === 0 && (hasLanded || row.number !== null);
}

async function record({ services, row }: Pass, pull: Pull, isDraft: boolean): Promise<void> {
  const { number, url, state } = pull;
  // It becomes a link on our pages.
  if (!/^https?:\/\/[!-~]+$/.test(url))
    throw new UserError("bad_input", "The forge gave no address for the pull request.");
  const verb = state === "open" ? "opened" : state;
  const news = { action: `pull_request.${verb}`, summary: `The pull request is ${state}: ${url}` };
  await updateRow(services, row, { number, url, state, isDraft }, state === row.state ? undefined : news);
}

async function open(pass: Pass): Promise<Pull> {
  const { api, row, session } = pass;
  const { branch } = session.loaded.row;
  const isDraft = session.state.settings.pullRequestDraft !== "never";
  const body = withOwnPart("", await describeRun(pass)) ?? "";
  // It may be there already: an earlier run's, a person's, or ours, if the answer to this call was lost.
  const pull =
    (await api.findOpen(branch)) ?? (await api.open({ branch, base: row.base, title: titleOf(pass), body, isDraft }));
  await record(pass, pull, pull.isDraft);
  return pull;
}

async function keepCurrent(pass: Pass, { number }: Pull): Promise<void> {
  const { api, row, services, session } = pass;
  const own = await describeRun(pass);
  // Read again just now, so that a person's edit of a moment ago is not lost.
  const pull = await api.get(number);
  const body = withOwnPart(pull.body, own);
  if (body !== null) await api.setBody(pull, body);
  const { status, head, settings } = session.state;
  const isDue = status === "completed" && row.pushed === head && settings.pullRequestDraft === "until_completed";
  if (!isDue || !row.isDraft) return;
  await api.markReady(pull);
  const news = { action: "pull_request.ready", summary: "The pull request is ready for review" };
  await updateRow(services, row, { isDraft: false }, news);
}

/** Answers with what a person has to know, if anything. */
async function bringInLine(pass: Pass): Promise<string | null> {
  const { services, api, row, remote } = pass;
  const { hub, loaded } = pass.session;
  const { branch } = loaded.row;
  let pull = row.number === null ? null : await api.get(row.number);
  // One that a person makes a draft again is theirs to mark ready.
  if (pull) await record(pass, pull, pull.isDraft && row.isDraft);
  if (pull && pull.state !== "open") return null;

  const { tip, baseTip, isBehind } = await takeInCommits(pass);
  const { head, redChecks } = pass.session.state;
  const mayPush = !isBehind && hasCheckedWork(pass) && (await hub.mergeBase(head, baseTip)) !== head;
  if (mayPush && tip !== head) {
    await pushCommit(hub, remote, head, `refs/heads/${branch}`);
    const news = { action: "branch.pushed", summary: `Pushed ${head.slice(0, 7)} to ${branch}` };
    await updateRow(services, row, { pushed: head, ci: null }, news);
  } else if (pull || mayPush) {
    await updateRow(services, row, { pushed: tip });
  }
  pull ??= mayPush ? await open(pass) : null;

  let trouble = redChecks.length > 0 ? "Nothing is pushed while a check fails." : null;
  if (isBehind && isAtRest(pass.session.state.status)) {
    trouble = `${branch} has commits at the forge that the run has not taken in, so nothing is pushed.`;
  }
  if (!pull) return trouble;
  await followUpReviews(pass, pull.number);
  if (row.pushed) {
    const results = await api.listCi(row.pushed);
    await updateRow(services, row, { ci: overallCi(results) });
    trouble ??= await followUpCi(pass, row.pushed, results);
  }
  await keepCurrent(pass, pull);
  return trouble;
}

function setTrouble(services: Services, row: PullRequest, trouble: string | null): Promise<void> {
  // An outage is one entry in the history, however its words vary.
  const isNews = trouble !== null && row.trouble === null;
  const news = isNews
    ? { action: "pull_request.held_up", summary: `The pull request is held up. ${trouble}` }
    : undefined;
  return updateRow(services, row, { trouble }, news);
}

/**
 * Brings the forge in line with the run, and the run with the forge. It goes by what both hold now, not by what has
 * happened, so it can be cut short or done again at any point. Answers with what the next pass depends on, or with
 * null once there is nothing more to follow.
 */
export async function syncPullRequest(services: Services, runId: string) {
  const { db, engine } = services;
  const found = await db.pullRequest.findUnique({
    where: { runId },
    include: {
      run: { select: { project: { select: { archivedAt: true, forge: { select: { lastWebhookAt: true } } } } } },
    },
  });
  if (!found || !LIVE_STATES.some((live) => live === found.state)) return null;
  const {
    run: { project },
    ...row
  } = found;
  const { result: session } = await engine.change(runId, SYSTEM, (current) => current);
  const run = session.loaded.row;
  const connection = await findConnection(services, run.projectId);
  if (!connection || repositoryPage(connection) !== row.repository || (await hasLaterRun(services, run))) {
    await updateRow(services, row, { state: "superseded", trouble: null });
    return null;
  }
  const pass = { services, connection, row, session, remote: forgeRemote(connection), api: await pullApi(connection) };
  // With nothing to push, only a change of the run can make a difference.
  const isDormant = () =>
    project.archivedAt !== null ||
    (row.number === null && isAtRest(pass.session.state.status) && !hasCheckedWork(pass));
  try {
    if (!isDormant()) await setTrouble(services, row, await bringInLine(pass));
  } catch (error) {
    await setTrouble(
      services,
      row,
      error instanceof UserError ? error.message : "It failed; the server's log says why.",
    );
    throw error;
  }
  if (!LIVE_STATES.some((live) => live === row.state)) return null;
  return {
    isDormant: project.archivedAt === null && isDormant(),
    pollMs: session.state.settings.pullRequestPollMs,
    restingSince: isAtRest(pass.session.state.status) ? (pass.session.state.endedAt ?? Date.now()) : null,
    lastWebhookAt: project.forge?.lastWebhookAt?.getTime() ?? null,
  };
}
