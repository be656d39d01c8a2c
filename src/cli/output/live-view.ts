import { formatDuration } from "@/core/format";
import type { ActivityEntry, RunDetail } from "@/protocol/views";
import { headline } from "./run-text";
import { table } from "./table";
import type { Part } from "./terminal";

const MAX_JOBS_SHOWN = 10;

export function activityLine({ at, summary }: ActivityEntry): Part[] {
  return [["dim", `${new Date(at).toTimeString().slice(0, 8)}  `], summary];
}

/** What is queued or running, and for how long. */
export function jobRows({ run, stories }: RunDetail): Part[][] {
  const rows = run.jobs
    .slice(0, MAX_JOBS_SHOWN)
    .map(({ storyKey, kind, step, startedAt }): Part[] => [
      storyKey ?? "branch",
      ["cyan", step ?? (kind === "checks" ? "checks" : "agent")],
      [
        "dim",
        startedAt === null ? "queued" : formatDuration(Math.max(0, Math.floor((Date.now() - startedAt) / 1000)) * 1000),
      ],
      stories.find(({ key }) => key === storyKey)?.title ?? "",
    ]);
  const more = run.jobs.length - rows.length;
  return [...table(rows, "  "), ...(more > 0 ? [[`  and ${more} more`]] : [])];
}

/** What is going on now, for the foot of a terminal. */
export function liveView(detail: RunDetail): Part[][] {
  const { run } = detail;
  return [
    [],
    headline(run),
    ...(run.reason ? [[["yellow", `  ${run.reason}`]] satisfies Part[]] : []),
    ...jobRows(detail),
    [["dim", "Ctrl+C stops after the current iteration; twice, at once."]],
  ];
}
