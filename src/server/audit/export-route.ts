import { pipeline } from "node:stream/promises";
import { type AuditFilter, auditFilterSchema } from "@/protocol/audit";
import { authorizeSubjects } from "../auth/subject";
import { startAttachment } from "../evidence/attachment";
import { urlOf } from "../http/request";
import type { Route } from "../http/route";
import { type Context, parseInput } from "../operation";
import { readEntries } from "./read";

const PAGE = 1_000;

async function* streamEntries(context: Context, filter: AuditFilter) {
  let cursor: string | null = null;
  do {
    const page = await readEntries(context, filter, cursor, PAGE);
    yield* page.entries;
    cursor = page.nextCursor;
  } while (cursor);
}

async function* toJsonLines(entries: AsyncIterable<unknown>) {
  for await (const entry of entries) yield `${JSON.stringify(entry)}\n`;
}

/** All entries that match the query, in bounded memory. */
export const auditExportRoute: Route = {
  method: "GET",
  path: /^\/api\/audit\.(jsonl|csv)$/,
  access: "read",
  async handle(context, request, response, [format]) {
    const asked = parseInput(auditFilterSchema.strict(), Object.fromEntries(urlOf(request).searchParams));
    const entries = streamEntries(context, await authorizeSubjects(context, "read", asked));
    startAttachment(response, `audit.${format}`);
    if (format === "csv") await pipeline(entries, (await import("./csv")).auditCsv(), response);
    else await pipeline(entries, toJsonLines, response);
  },
};
