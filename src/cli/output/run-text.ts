import { checkName } from "@/core/check-name";
import { formatClock, formatCost, formatDuration, pluralise } from "@/core/format";
import { formatSpend } from "@/core/money/spend";
import type { Settings } from "@/core/settings";
import type { RunStatus, StoryStatus } from "@/core/statuses";
import { workedMs } from "@/core/time";
import type { RunDetail, RunSummary, StoryView } from "@/protocol/views";
import { table } from "./table";
import type { Part, Style } from "./terminal";

const STATUS_STYLES: Record<RunStatus | StoryStatus, Style> = {
  queued: "dim",
  pending: "dim",
  skipped: "dim",
  running: "cyan",
  checking: "cyan",
  paused: "yellow",
  waiting: "yellow",
  needs_attention: "yellow",
  blocked: "yellow",
  stopped: "yellow",
  completed: "green",
  done: "green",
  failed: "red",
};

export function statusPart(status: RunStatus | StoryStatus): Part {
  return [STATUS_STYLES[status], status.replace("_", " ")];
}

/** "2 of 3 done (1 unverified)". */
export function storyProgress({ storyCounts, unverified }: RunSummary): string {
  const total = Object.values(storyCounts).reduce((sum, count) => sum + count, 0);
  return `${storyCounts.done} of ${total} done${unverified > 0 ? ` (${unverified} unverified)` : ""}`;
}

export function headline(run: RunSummary): Part[] {
  const spent = formatSpend(run.costUsd, run.spend);
  const cost =
    spent === formatCost(null)
      ? "cost unknown"
      : `${spent}${run.spend.subscriptionIterations > 0 ? " and a subscription" : ""}`;
  const figures = [
    storyProgress(run),
    pluralise(run.iterations, "iteration"),
    cost,
    formatDuration(workedMs(run, Date.now())),
  ];
  const until = run.waitingUntil === null ? "" : ` until ${formatClock(run.waitingUntil)}`;
  return [["bold", run.name], " ", statusPart(run.status), `${until}: ${figures.join(", ")}`];
}

export function storyTable(stories: StoryView[]): Part[][] {
  const rows = stories.map((story): Part[] => [
    story.key,
    story.proof === "unverified" ? ["yellow", `${story.status}, unverified`] : statusPart(story.status),
    ["dim", story.commit?.slice(0, 8) ?? ""],
    story.title,
  ]);
  return table(rows, "  ").flatMap((row, index) => {
    const story = stories[index];
    const findings = story?.hold?.kind === "weakens_proof" ? story.hold.findings : [];
    const remarks = story?.detail && story.status !== "done" ? [story.detail] : [];
    const unsaid = findings.filter((finding) => !story?.detail?.includes(finding));
    return [row, ...[...remarks, ...unsaid].map((remark): Part[] => [["dim", `    ${remark}`]])];
  });
}

export function settingRows(settings: Settings, { id, isStoryLoop }: RunDetail["workflow"]): Part[][] {
  const checks = (settings.checks ?? []).map((check) => `${checkName(check)}${check.advisory ? " (advisory)" : ""}`);
  const limits = [
    ...(settings.maxIterations === null ? [] : [pluralise(settings.maxIterations, "iteration")]),
    ...(isStoryLoop ? [`${pluralise(settings.maxStoryIterations, "iteration")} a story`] : []),
    `the same failure ${pluralise(settings.maxFailures, "time")}`,
    formatCost(settings.maxCostUsd),
    ...(settings.maxStoryCostUsd === null ? [] : [`${formatCost(settings.maxStoryCostUsd)} a story`]),
    `${formatDuration(settings.maxRuntimeMs)} of work`,
    `${formatDuration(settings.iterationTimeoutMs)} an iteration`,
    `${formatDuration(settings.idleTimeoutMs)} of silence`,
  ];
  const agent = [
    settings.ladder.length > 0
      ? `the ladder ${settings.ladder.join(" > ")}`
      : settings.profile !== settings.agent && settings.profile,
    settings.agent ?? "the first that a worker has",
    settings.model,
    settings.fallbackProfiles.length > 0 && `falling back to ${settings.fallbackProfiles.join(" or ")}`,
    isStoryLoop && `${settings.parallel ?? 1} at a time`,
    isStoryLoop && settings.review && "with review",
    settings.sandbox ? "in a sandbox" : "NO SANDBOX",
    settings.sandbox && settings.network === "open" && "open network",
    settings.sandbox && settings.network === "none" && "no network",
  ];
  return [
    ...(id === "prd" ? [] : [["Workflow", id]]),
    ["Agent", agent.filter(Boolean).join(", ")],
    ...(settings.setup ? [["Set-up", settings.setup]] : []),
    ...(checks.length > 0 ? checks.map((check, index) => [index === 0 ? "Checks" : "", check]) : [["Checks", "none"]]),
    ["Limits", limits.join(", ")],
  ];
}

export function noticeLines(notices: string[]): Part[][] {
  return notices.map((notice) => [["yellow", "Note: "], notice]);
}

export function runHeader({ run, settings, notices, workflow }: RunDetail, url: string): Part[][] {
  const rows = [
    ["Run", `${run.name} (${run.id})`],
    ["Branch", run.branch],
    ...settingRows(settings, workflow),
    ["Address", url],
  ];
  return [...table(rows), ...noticeLines(notices)];
}
