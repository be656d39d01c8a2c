import { hasPassed } from "@/core/checks";
import { formatDuration } from "@/core/format";
import type { Api } from "../connection/api";
import { EXIT } from "../exit";
import { activityLine } from "../output/live-view";
import { noticeLines } from "../output/run-text";
import { type Part, progressOutput, stdout } from "../output/terminal";
import { transcriptSink } from "../output/transcript";
import type { TrialFlags } from "../program/project-commands";
import { follow } from "../run/follow";
import { stopOnInterrupt } from "../run/interrupts";
import { LogReader } from "../run/log-reader";
import { prepareTrial } from "../run/prepare-trial";
import { RunMirror } from "../run/run-mirror";

type Report = NonNullable<Awaited<ReturnType<Api["project"]["test"]["query"]>>>;

const SHOWN_LINES = 15;

function reportLines({ run, job, missingTools }: Report): Part[][] {
  const checks = (job?.checks ?? []).flatMap((check): Part[][] => {
    const time: Part = ["dim", ` ${formatDuration(check.durationMs)}`];
    if (hasPassed(check)) return [[["green", `${check.outcome} `], check.name, time]];
    const tail = check.tail.trimEnd().split("\n").slice(-SHOWN_LINES);
    return [[["red", `${check.outcome} `], check.name, time], ...tail.map((line): Part[] => [["dim", `  ${line}`]])];
  });
  return [
    [],
    ...checks,
    ...missingTools.map(({ name, fix }): Part[] => [["yellow", "missing "], ["bold", name], `. ${fix}`]),
    [run.status === "completed" ? ["green", "The project works in the sandbox."] : ["red", run.reason ?? run.status]],
  ];
}

export default async function test(flags: TrialFlags & { json?: boolean; verbose?: boolean }) {
  const output = progressOutput(flags);
  const { server, input } = await prepareTrial(flags);
  const detail = await server.api.project.startTest.mutate(input);
  const run = detail.run.id;
  stopOnInterrupt(server, async () => run, output);
  output.lines(noticeLines(detail.notices));
  const mirror = new RunMirror(detail, 0, (entries) =>
    output.lines(
      entries
        .filter(({ action }) => /^(checks\.started|run\.waiting|network\.blocked)$/.test(action))
        .map(activityLine),
    ),
  );
  const logs = flags.verbose ? new LogReader({ run }, transcriptSink(output)) : undefined;
  await follow({ server, mirror, logs, output, onNews: () => true });

  const report = await server.api.project.test.query({ projectId: input.projectId, run });
  if (!report) throw new Error("The test is gone from the server.");
  output.lines(reportLines(report));
  const { status, reason } = report.run;
  const checks = (report.job?.checks ?? []).map(({ name, outcome, tail }) => ({ name, outcome, tail }));
  if (flags.json) {
    const { hosts: blockedHosts } = await server.api.network.blocked.query({ run });
    stdout.json({ id: run, status, reason, checks, missingTools: report.missingTools, blockedHosts });
  }
  return status === "completed" ? EXIT.ok : EXIT.notCompleted;
}
