import { auditExportPath } from "@/core/page-paths";
import type { AuditEntryView, AuditFilter } from "@/protocol/audit";
import type { Api } from "../connection/api";
import { connect } from "../connection/connect";
import { download } from "../connection/download";
import { EXIT } from "../exit";
import { table } from "../output/table";
import { escapeControls, type Part, plain, stdout } from "../output/terminal";
import { chooseProject } from "../project/find";
import { resolveRun } from "../run/resolve-run";

const [PAGE, TABLE_ROWS] = [1_000, 50];
const HEADINGS = ["WHEN (UTC)", "WHO", "PROJECT", "ACTION", "WHAT"];

interface Flags extends Omit<AuditFilter, "projectId"> {
  project?: string;
  limit?: number;
  json?: boolean;
  export?: string;
}

async function* pagesOf(api: Api, filter: AuditFilter, limit: number) {
  let cursor: string | null = null;
  for (let left = limit; left > 0; left -= PAGE) {
    const page: Awaited<ReturnType<typeof api.audit.list.query>> = await api.audit.list.query({
      ...filter,
      cursor,
      limit: Math.min(PAGE, left),
    });
    yield page;
    cursor = page.nextCursor;
    if (cursor === null || stdout.isClosed) return;
  }
}
type Pages = ReturnType<typeof pagesOf>;

/** One object, written page by page, as a history can be larger than memory. */
async function printJson(pages: Pages): Promise<void> {
  let [opening, hasMore] = ['{"entries": [', false];
  for await (const { entries, nextCursor } of pages) {
    stdout.bytes(opening + entries.map((entry) => `\n  ${escapeControls(JSON.stringify(entry))}`).join(","));
    [opening, hasMore] = [",", nextCursor !== null];
    await stdout.flushed();
  }
  stdout.bytes(`\n], "hasMore": ${hasMore}}\n`);
}

function rowOf({ at, actorName, tokenName, projectName, action, summary }: AuditEntryView): Part[] {
  const who = tokenName ? `${actorName} (${tokenName})` : actorName;
  return [["dim", at.slice(0, 19).replace("T", " ")], who, projectName ?? "", ["cyan", action], summary];
}

async function printTable(pages: Pages): Promise<void> {
  const rows: Part[][] = [];
  let hasMore = false;
  for await (const { entries, nextCursor } of pages) {
    rows.push(...entries.map(rowOf));
    hasMore = nextCursor !== null;
  }
  if (rows.length === 0) return stdout.line("No entry matches.");
  stdout.lines(table([HEADINGS.map((heading): Part => ["dim", heading]), ...rows]));
  if (hasMore) stdout.line(["dim", "There are older entries. See more with --limit."]);
}

async function printExport(body: NodeJS.ReadableStream): Promise<void> {
  for await (const text of body.setEncoding("utf8")) {
    stdout.bytes(stdout.isTerminal ? plain(String(text)) : text);
    await stdout.flushed();
    if (stdout.isClosed) return;
  }
}

export default async function audit({ project, limit, json, export: format, ...flags }: Flags) {
  const server = await connect();
  const { search, action, actor, since, until } = flags;
  const filter = {
    ...{ search, action, actor, since, until },
    run: flags.run && (await resolveRun(server.api, flags.run)),
    projectId: project && (await chooseProject(server.api, project)).id,
  };
  if (format) await printExport(await download(server, "GET", auditExportPath(format, filter)));
  else if (json) await printJson(pagesOf(server.api, filter, limit ?? Number.POSITIVE_INFINITY));
  else await printTable(pagesOf(server.api, filter, limit ?? TABLE_ROWS));
  return EXIT.ok;
}
