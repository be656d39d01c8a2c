import { formatDuration } from "@/core/format";
import { formatSpend } from "@/core/money/spend";
import type { RunSummary } from "@/protocol/views";
import { connect } from "../connection/connect";
import { EXIT } from "../exit";
import { summaryJson } from "../output/run-json";
import { statusPart, storyProgress } from "../output/run-text";
import { table } from "../output/table";
import { type Part, stdout } from "../output/terminal";

const PAGE = 100;
const HEADINGS = ["ID", "NAME", "PROJECT", "STATUS", "STORIES", "COST", "STARTED"];

export default async function list({ limit, json }: { limit: number; json?: boolean }) {
  const { api, url } = await connect();
  const runs: RunSummary[] = [];
  let cursor: string | undefined;
  do {
    const page = await api.run.list.query({ cursor, limit: Math.min(PAGE, limit - runs.length) });
    runs.push(...page.runs);
    cursor = page.nextCursor ?? undefined;
  } while (cursor && runs.length < limit);

  const hasMore = cursor !== undefined;
  if (json) stdout.json({ runs: runs.map((run) => summaryJson(run, url)), hasMore });
  else if (runs.length === 0) stdout.line("There are no runs yet. Start one with `ralph-fleet run`.");
  else stdout.lines(table([HEADINGS.map((heading): Part => ["dim", heading]), ...runs.map(rowOf)]));
  if (hasMore && !json) stdout.line(["dim", "There are older runs. See more with --limit."]);
  return EXIT.ok;
}

function rowOf(run: RunSummary): Part[] {
  const age = formatDuration(Math.max(1000, Date.now() - run.createdAt)).split(" ")[0];
  return [
    run.id,
    run.name,
    run.projectName,
    statusPart(run.status),
    storyProgress(run),
    formatSpend(run.costUsd, run.spend),
    `${age} ago`,
  ];
}
