import type { LogLine } from "@/protocol/views";
import type { Database } from "../database/client";
import { readLines } from "../log/read";

const PAGE_LINES = 20_000;
const CHARS_PER_CALL = 16 * 1024 * 1024;

/**
 * Shows `visit` the lines from `fromLine` on, until it answers false or a call's share of the log is read, so that no
 * request holds the server for long. Returns the line to go on from, and whether that is the log's end for now.
 */
export async function scanLog(
  db: Database,
  jobId: string,
  fromLine: number,
  visit: (line: LogLine, number: number) => boolean,
): Promise<{ nextLine: number; atEnd: boolean }> {
  let nextLine = fromLine;
  for (let chars = 0; chars < CHARS_PER_CALL; ) {
    const { lines, lineCount } = await readLines(db, jobId, nextLine, PAGE_LINES);
    for (const line of lines) {
      chars += line.text.length + 1;
      if (!visit(line, nextLine++)) return { nextLine, atEnd: nextLine >= lineCount };
    }
    if (lines.length === 0 || nextLine >= lineCount) return { nextLine, atEnd: true };
  }
  return { nextLine, atEnd: false };
}
