import { setTimeout as sleep } from "node:timers/promises";
import { joinBytes } from "@/node/bytes";
import type { LogChunk } from "@/protocol/log";
import { type Connection, Refusal } from "./connection";

/** With one more job's share on top, still under half of the largest message. */
const FULL_BYTES = 1024 * 1024;
/**
 * While several jobs keep printing, their lines gather for a moment: a message costs far more than a line in it.
 * A job's end waits for its last line, so a quieter worker sends at once.
 */
const REST_MS = 40;
const BUSY_SHARES = 40;
const BUSY_WITHIN_MS = 1_000;

interface Share {
  lease: string;
  chunks: LogChunk[];
  resolve(): void;
  reject(error: unknown): void;
}

/** Sends the output of all of a worker's jobs, one call at a time. */
export class LogSender {
  private readonly waiting: Share[] = [];
  private readonly recent: { lease: string; at: number }[] = [];
  private isSending = false;

  constructor(private readonly connection: Pick<Connection, "call">) {}

  /** Resolves once the server has stored the chunks. */
  send(lease: string, chunks: LogChunk[]): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.recent.push({ lease, at: performance.now() }) > BUSY_SHARES) this.recent.shift();
      this.waiting.push({ lease, chunks, resolve, reject });
      if (!this.isSending) void this.sendAll();
    });
  }

  private isBusy(): boolean {
    const [oldest] = this.recent;
    if (!oldest || this.recent.length < BUSY_SHARES) return false;
    return performance.now() - oldest.at < BUSY_WITHIN_MS && this.recent.some(({ lease }) => lease !== oldest.lease);
  }

  private async sendAll(): Promise<void> {
    this.isSending = true;
    while (this.waiting.length > 0) {
      let [count, size] = [0, 0];
      while (count < this.waiting.length && size < FULL_BYTES) {
        for (const { bytes } of this.waiting[count++]?.chunks ?? []) size += bytes.length;
      }
      await this.sendTogether(this.waiting.splice(0, count));
      if (size < FULL_BYTES && this.isBusy()) await sleep(REST_MS);
    }
    this.isSending = false;
  }

  private async sendTogether(shares: Share[]): Promise<void> {
    const logs = shares.map(({ lease, chunks }) => ({
      lease,
      chunks: chunks.map(({ bytes, ...head }) => ({ ...head, size: bytes.length })),
    }));
    const pieces = shares.flatMap(({ chunks }) => chunks.map(({ bytes }) => bytes));
    try {
      const { stale } = await this.connection.call("appendLogs", { logs, bytes: joinBytes(pieces) });
      for (const { lease, resolve, reject } of shares) {
        if (stale.includes(lease)) reject(new Refusal(true, "This worker no longer holds that job."));
        else resolve();
      }
    } catch (error) {
      for (const { reject } of shares) reject(error);
    }
  }
}
