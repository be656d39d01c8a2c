import { describeForecast } from "@/core/money/forecast";
import type { RunDetail } from "@/protocol/views";
import { EXIT, type ExitCode } from "../exit";
import { outcomeLines } from "../output/next-steps";
import { runJson, runUrl } from "../output/run-json";
import { noticeLines, runHeader } from "../output/run-text";
import { progressOutput, stdout } from "../output/terminal";
import type { FollowFlags } from "../program/run-flags";
import type { Attendance } from "./attend";

/** Says what a run that has just been started or resumed will do; then follows it, or with --detach leaves it. */
export async function announce(
  attendance: Attendance & { flags: FollowFlags },
  notices: string[] = [],
): Promise<ExitCode> {
  const { server, detail, flags } = attendance;
  const output = progressOutput(flags);
  const [{ publicUrl, setupUrl, newerVersion }, workers, forecast] = await Promise.all([
    server.api.system.status.query(),
    server.api.worker.list.query({}),
    // Only a person who is watching has a use for it.
    process.stderr.isTTY ? server.api.money.forecast.query({ run: detail.run.id }) : undefined,
  ]);
  const slots = workers.reduce((sum, { connected, description }) => sum + (connected ? description.slots : 0), 0);
  output.lines([
    ...runHeader(detail, runUrl(publicUrl, detail.run)),
    ...(forecast === undefined ? [] : [[`Forecast: ${describeForecast(forecast)}`]]),
    ...noticeLines([...notices, ...slotNotices(detail, slots)]),
    ...(newerVersion ? [[`Ralph Fleet ${newerVersion} is out.`]] : []),
    ...(setupUrl ? [[setupAdvice(setupUrl)]] : []),
    [],
  ]);
  if (!flags.detach) return (await import("./attend")).attend(attendance);
  output.lines(outcomeLines(detail));
  if (flags.json) stdout.json(runJson(detail, server.url));
  return EXIT.ok;
}

/** The link makes its reader an admin, so it stays out of what may be a CI log or an agent's transcript. */
function setupAdvice(setupUrl: string): string {
  const how = process.stdout.isTTY && process.stderr.isTTY ? setupUrl : "ralph-fleet user recover YOUR_EMAIL";
  return `To watch in a browser, first make your account: ${how}`;
}

function slotNotices({ settings: { parallel } }: RunDetail, slots: number): string[] {
  if (slots === 0 || (parallel ?? 1) <= slots) return [];
  return [
    `Only ${slots} of ${parallel} stories can run at a time. For more, add a worker, or use \`serve --slots ${parallel}\`.`,
  ];
}
