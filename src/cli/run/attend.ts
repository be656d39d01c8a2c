import type { RunDetail } from "@/protocol/views";
import type { Server } from "../connection/connect";
import { QuestionDesk } from "../conversation/question-desk";
import { EXIT, type ExitCode } from "../exit";
import { deliverBranch } from "../git/deliver";
import { activityLine, liveView } from "../output/live-view";
import { outcomeLines, stepLines } from "../output/next-steps";
import { runJson } from "../output/run-json";
import { headline, storyTable } from "../output/run-text";
import { type Output, type Part, progressOutput, stdout } from "../output/terminal";
import { transcriptSink } from "../output/transcript";
import { follow } from "./follow";
import { LogReader } from "./log-reader";
import { awaitPullRequest, pullRequestLines } from "./pull-request";
import { askToGoOn } from "./questions";
import { RunMirror } from "./run-mirror";

export interface Attendance {
  server: Server;
  detail: RunDetail;
  /** The working tree whose repository gets the branch. */
  root: string | null;
  /** Activity up to this time is not shown. */
  historyUntil: number;
  flags: { json?: boolean; verbose?: boolean };
}

/** A longer PRD is listed by the stories that are not done. */
const MAX_STORIES_LISTED = 30;

/** Follows a run until it rests, delivers its branch, and says how it ended. */
export async function attend({ server, detail: first, root, historyUntil, flags }: Attendance): Promise<ExitCode> {
  const output = progressOutput(flags);
  const run = first.run.id;
  const mirror = new RunMirror(first, historyUntil, (entries) => output.lines(entries.map(activityLine)));
  const logs = flags.verbose ? new LogReader({ run }, transcriptSink(output)) : undefined;
  if (historyUntil > 0) await logs?.skipHistory(server.api);

  const desk = new QuestionDesk(server);
  for (;;) {
    await followLive(server, mirror, logs, output, () => desk.next(mirror.detail) === undefined);
    const question = desk.next(mirror.detail);
    if (question) {
      await desk.ask(question);
      continue;
    }
    const settings = await askToGoOn(server, mirror.detail.run);
    if (!settings) break;
    await server.api.run.resume.mutate({ run, settings });
  }

  const { detail } = mirror;
  const { stories } = detail;
  const listed =
    stories.length > MAX_STORIES_LISTED ? stories.filter(({ status }) => !/^(done|pending)$/.test(status)) : stories;
  output.lines([[], headline(detail.run), ...storyTable(listed.slice(0, MAX_STORIES_LISTED)), ...outcomeLines(detail)]);
  const pullRequest = await awaitPullRequest(server, detail);
  output.lines(pullRequestLines(pullRequest));
  try {
    output.lines(root ? await deliverBranch(root, server, detail.run) : elsewhereLines(detail));
  } finally {
    if (flags.json) stdout.json(runJson(detail, server.url, pullRequest));
  }
  return detail.run.status === "completed" ? EXIT.ok : EXIT.notCompleted;
}

async function followLive(
  server: Server,
  mirror: RunMirror,
  logs: LogReader | undefined,
  output: Output,
  goesOn: () => boolean,
): Promise<void> {
  function draw() {
    if (output.isTerminal) output.setFooter(liveView(mirror.detail));
    return goesOn();
  }
  const clock = setInterval(draw, 1000);
  try {
    await follow({ server, mirror, logs, output, onNews: draw });
  } finally {
    clearInterval(clock);
    output.setFooter([]);
  }
}

function elsewhereLines({ run }: RunDetail): Part[][] {
  return [
    [`This is not a checkout of ${run.projectName}. In one, this gets the branch ${run.branch}:`],
    ...stepLines([[["fetch", run.id], "touches no file"]]),
  ];
}
