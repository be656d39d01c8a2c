import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { joinBytes } from "@/node/bytes";
import type { LogChunk } from "@/protocol/log";
import type { Platform } from "../services";

const INSERT = `INSERT INTO "LogChunk" ("jobId", "firstLine", "lineCount", stream, bytes, at)
  SELECT "jobId", "firstLine", "lineCount", stream, substring($2::bytea FROM start FOR size),
    to_timestamp(at / 1000) AT TIME ZONE 'UTC'
  FROM json_to_recordset($1)
    AS chunk("jobId" text, "firstLine" int, "lineCount" int, stream text, start int, size int, at float8)
  ON CONFLICT DO NOTHING`;

const MAX_BYTES = 4 * 1024 * 1024;
/** While many jobs print, their lines gather for a moment, so that each statement and each flush does more. */
const REST_MS = 10;
const FEW_CALLS = 4;

interface Call {
  jobId: string;
  chunks: LogChunk[];
  resolve(): void;
  reject(error: unknown): void;
}

/** Stores the chunks of all jobs, with one statement for those that have come in since the last. */
export class LogWriter {
  readonly #waiting: Call[] = [];
  #isWriting = false;

  constructor(private readonly platform: Platform) {}

  /** Resolves once the chunks are stored and the viewers told. Storing one twice changes nothing. */
  async append(jobId: string, chunks: LogChunk[]): Promise<void> {
    if (chunks.length === 0) return;
    await new Promise<void>((resolve, reject) => {
      this.#waiting.push({ jobId, chunks, resolve, reject });
      if (!this.#isWriting) void this.#writeAll();
    });
    this.platform.bus.emit("log", jobId, chunks);
  }

  async #writeAll(): Promise<void> {
    this.#isWriting = true;
    // The other jobs of the same message come in this same tick.
    await Promise.resolve();
    while (this.#waiting.length > 0) {
      const calls = this.#takeBatch();
      const isBehind = this.#waiting.length > 0;
      await this.#write(calls);
      if (calls.length > FEW_CALLS && !isBehind) await sleep(REST_MS);
    }
    this.#isWriting = false;
  }

  #takeBatch(): Call[] {
    let [count, size] = [0, 0];
    for (const { chunks } of this.#waiting) {
      count++;
      for (const { bytes } of chunks) size += bytes.length;
      if (size >= MAX_BYTES) break;
    }
    return this.#waiting.splice(0, count);
  }

  async #write(calls: Call[]): Promise<void> {
    try {
      await this.#insert(calls);
      for (const { resolve } of calls) resolve();
    } catch (error) {
      // Classes 22 and 23 are about one row's values, which must not hold up the other jobs.
      const isAboutOneRow = error instanceof pg.DatabaseError && /^2[23]/.test(error.code ?? "");
      if (isAboutOneRow && calls.length > 1) for (const call of calls) await this.#write([call]);
      else for (const { reject } of calls) reject(error);
    }
  }

  /** Past Prisma, which would copy every byte several times. One text for any number of rows is planned once. */
  async #insert(calls: Call[]): Promise<void> {
    const chunks = calls.flatMap((call) => call.chunks);
    let offset = 1;
    const places = calls.flatMap(({ jobId, chunks }) =>
      chunks.map(({ bytes, ...chunk }) => {
        const start = offset;
        offset += bytes.length;
        return { ...chunk, jobId, start, size: bytes.length };
      }),
    );
    const values = [JSON.stringify(places), joinBytes(chunks.map(({ bytes }) => bytes))];
    await this.platform.pool.query({ name: "append-log", text: INSERT, values });
  }
}
