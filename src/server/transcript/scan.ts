import type { LogChunk } from "@/protocol/log";
import type { LogLine } from "@/protocol/views";
import type { Database } from "../database/client";
import { linesOf, streamChunks } from "../log/read";

const BYTES_PER_CALL = 32 * 1024 * 1024;

interface Scan {
  /** False spares a chunk's lines a visit each. */
  isOfInterest(chunk: LogChunk): boolean;
  /** False ends the scan. */
  visit(line: LogLine, number: number): boolean;
}

/** Reads a bounded stretch of a log, so that no request runs for long. Returns the line to go on from. */
export async function scanLog(
  db: Database,
  jobId: string,
  fromLine: number,
  { isOfInterest, visit }: Scan,
): Promise<{ nextLine: number; atEnd: boolean }> {
  let nextLine = fromLine;
  let bytes = 0;
  for await (const chunk of streamChunks(db, jobId, fromLine)) {
    for (const line of isOfInterest(chunk) ? linesOf(chunk).slice(nextLine - chunk.firstLine) : []) {
      if (!visit(line, nextLine++)) return { nextLine, atEnd: false };
    }
    nextLine = chunk.firstLine + chunk.lineCount;
    bytes += chunk.bytes.length;
    if (bytes >= BYTES_PER_CALL) return { nextLine, atEnd: false };
  }
  return { nextLine, atEnd: true };
}
