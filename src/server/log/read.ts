import type { LogChunk, LogStream } from "@/protocol/log";
import type { LogLine } from "@/protocol/views";
import type { Database } from "../database/client";

const PAGE_BYTES = 4 * 1024 * 1024;
const PAGE_CHUNKS = 2_000;

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function linesOf({ bytes, lineCount, stream, at }: LogChunk): LogLine[] {
  return decoder
    .decode(bytes)
    .split("\n", lineCount)
    .map((text) => ({ stream, text, at }));
}

async function countLines(db: Database, jobId: string): Promise<number> {
  const select = { firstLine: true, lineCount: true };
  const last = await db.logChunk.findFirst({ where: { jobId }, orderBy: { firstLine: "desc" }, select });
  return last ? last.firstLine + last.lineCount : 0;
}

/** The chunks from the one that holds `fromLine` on, up to a few megabytes. Empty at the log's end. */
export async function readChunks(
  db: Database,
  jobId: string,
  fromLine: number,
  toLine = 2 ** 31 - 1,
): Promise<LogChunk[]> {
  const rows = await db.$queryRaw<(Omit<LogChunk, "at" | "stream"> & { at: Date; stream: LogStream })[]>`
    SELECT "firstLine", "lineCount", stream, bytes, at FROM (
      SELECT *, sum(octet_length(bytes)) OVER (ORDER BY "firstLine") - octet_length(bytes) AS before FROM (
        SELECT * FROM "LogChunk"
        WHERE "jobId" = ${jobId} AND "firstLine" < ${toLine} AND "firstLine" + "lineCount" > ${fromLine}
          AND "firstLine" >= coalesce(
            (SELECT max("firstLine") FROM "LogChunk" WHERE "jobId" = ${jobId} AND "firstLine" <= ${fromLine}), 0)
        ORDER BY "firstLine" LIMIT ${PAGE_CHUNKS}
      ) AS next
    ) AS page WHERE before < ${PAGE_BYTES} ORDER BY "firstLine"`;
  return rows.map((row) => ({ ...row, at: row.at.getTime() }));
}

/** A whole log, in bounded memory. */
export async function* streamChunks(db: Database, jobId: string, fromLine = 0): AsyncGenerator<LogChunk> {
  for (let next = fromLine; ; ) {
    const chunks = await readChunks(db, jobId, next);
    const last = chunks.at(-1);
    if (!last) return;
    yield* chunks;
    next = last.firstLine + last.lineCount;
  }
}

/** A negative `from` counts from the end. */
export async function readLines(db: Database, jobId: string, from: number, count: number) {
  const lineCount = await countLines(db, jobId);
  const firstLine = from < 0 ? Math.max(0, lineCount + from) : from;
  const end = Math.min(firstLine + count, lineCount);
  const chunks = await readChunks(db, jobId, firstLine, end);
  const lines = chunks.flatMap((chunk) =>
    linesOf(chunk).slice(Math.max(0, firstLine - chunk.firstLine), end - chunk.firstLine),
  );
  return { firstLine, lines, lineCount };
}
