import { setTimeout as sleep } from "node:timers/promises";
import { shellWord } from "@/core/shell";
import type { Api } from "../connection/api";
import { connect } from "../connection/connect";
import { EXIT } from "../exit";
import { fetchLfsObjects } from "../git/content";
import { fetchCommit, hubOf } from "../git/hub";
import { makeTakeoverBranch } from "../git/takeover-branch";
import { stepLines } from "../output/next-steps";
import { runJson } from "../output/run-json";
import { progressOutput, stdout } from "../output/terminal";
import { requireCheckout } from "../run/checkout";
import { resolveRun } from "../run/resolve-run";

const POLL_MS = 200;

export default async function takeover(runName: string, story: string, flags: { json?: boolean }) {
  const output = progressOutput(flags);
  const server = await connect();
  const { api } = server;
  const { run } = await api.run.get.query({ run: await resolveRun(api, runName) });
  const root = await requireCheckout(run);
  await api.story.takeover.mutate({ run: run.id, story });
  const { commit, failure } = await latestWork(api, run.id, story);
  await fetchCommit(root, hubOf(server, run.projectId), commit);
  await fetchLfsObjects(root, server, run, commit);
  const branch = await makeTakeoverBranch(root, run, story, commit);

  if (failure)
    output.lines([[["yellow", "Its last failure: "], failure.summary], [["dim", failure.evidence.trimEnd()]]]);
  output.lines([
    [`${story} is yours, and its latest work is on a local branch. Commit there, then hand it back:`],
    [["bold", `  git switch ${shellWord(branch)}`]],
    ...stepLines([
      [["handback", run.id, story], "land your commits through the checks"],
      [["handback", run.id, story, "--to", "agent"], "or let the agent go on from them"],
    ]),
  ]);
  if (flags.json) {
    stdout.json({
      ...runJson(await api.run.get.query({ run: run.id }), server.url),
      takeover: { branch, commit, failure },
    });
  }
  return EXIT.ok;
}

/** A running agent is being ended, and has yet to hand in its last snapshot. */
async function latestWork(api: Api, run: string, story: string) {
  for (;;) {
    const work = await api.story.work.query({ run, story });
    if (!work.busy) return work;
    await sleep(POLL_MS);
  }
}
