import type { LogChunk } from "@/protocol/log";
import type { Platform } from "../services";

const COLUMNS = 6;

/** Stores chunks, then tells viewers. Storing one twice changes nothing. */
export async function appendLog({ pool, bus }: Platform, jobId: string, chunks: LogChunk[]): Promise<void> {
  if (chunks.length === 0) return;
  // Past Prisma, which would copy every byte several times on its way to the driver.
  const rows = chunks.map(
    (_, row) => `(${Array.from({ length: COLUMNS }, (_, column) => `$${row * COLUMNS + column + 1}`)})`,
  );
  await pool.query(
    `INSERT INTO "LogChunk" ("jobId", "firstLine", "lineCount", stream, bytes, at) VALUES ${rows} ON CONFLICT DO NOTHING`,
    chunks.flatMap(({ firstLine, lineCount, stream, bytes, at }) => [
      jobId,
      firstLine,
      lineCount,
      stream,
      bytes,
      new Date(at).toISOString(),
    ]),
  );
  bus.emit("log", jobId, chunks);
}
