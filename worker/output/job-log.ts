import { Redactor, redactText } from "@/core/secrets/redact";
import type { LogChunk, LogStream } from "@/protocol/log";
import { countLines, LineChunker, NEWLINE } from "./chunker";
import { noteSpentBytes } from "./garbage";
import { Tail } from "./tail";

/** With more than this unsent, the reader waits, and so does the agent. */
const MAX_QUEUED_BYTES = 1024 * 1024;
const MAX_BATCH_CHUNKS = 100;
const MAX_BATCH_BYTES = 1024 * 1024;
/** Writes that wait for the same call share a chunk. */
const MAX_JOINED_BYTES = 128 * 1024;
const PARTIAL_LINE_DELAY_MS = 1_000;
const DEFAULT_TAIL_CHARS = 8_000;

/** A chunk that may still grow. */
interface Draft extends Omit<LogChunk, "bytes"> {
  pieces: Buffer[];
  size: number;
}

export interface LogWriter {
  /** Returns a promise when the caller should wait before it writes more. */
  write(piece: Buffer): Promise<void> | undefined;
  /** Returns the end of what was written, redacted. */
  end(): string;
}

interface WriterOptions {
  tailChars?: number;
  /** For JSON Lines. Other output shows an unfinished line, such as a progress bar, after a moment. */
  wholeLines?: boolean;
}

/** A job's output on its way to the server: redacted, numbered, and sent in order, one call at a time. */
export class JobLog {
  lineCount = 0;
  private readonly queue: Draft[] = [];
  private queuedBytes = 0;
  private sending: Promise<void> | null = null;
  private batch: Promise<void> | undefined;
  private isAbandoned = false;

  /** `send` keeps trying while there is hope. Once it rejects, the rest of the log is dropped. */
  constructor(
    readonly secrets: string[],
    private readonly send: (chunks: LogChunk[]) => Promise<unknown>,
  ) {}

  get isBackedUp(): boolean {
    return this.queuedBytes > MAX_QUEUED_BYTES;
  }

  redact(text: string): string {
    return redactText(text, this.secrets);
  }

  note(text: string): void {
    const writer = this.open("note");
    void writer.write(Buffer.from(`${text}\n`));
    writer.end();
  }

  open(stream: LogStream, { tailChars = DEFAULT_TAIL_CHARS, wholeLines = false }: WriterOptions = {}): LogWriter {
    const redactor = new Redactor(this.secrets);
    const chunker = new LineChunker();
    const tail = new Tail(tailChars);
    let lineStartedAt = 0;
    let timer: NodeJS.Timeout | undefined;
    const add = (chunks: Buffer[]) => {
      for (const bytes of chunks) {
        this.enqueue(stream, lineStartedAt, bytes);
        lineStartedAt = Date.now();
        clearTimeout(timer);
        timer = undefined;
      }
    };
    const take = (redacted: Buffer) => {
      if (!chunker.hasPartialLine) lineStartedAt = Date.now();
      tail.push(redacted);
      add(chunker.push(redacted));
    };
    const showPartialLine = () => {
      timer = undefined;
      if (!this.isBackedUp) add(chunker.breakLine());
    };
    return {
      write: (piece) => {
        take(redactor.push(piece));
        if (!wholeLines && chunker.hasPartialLine) timer ??= setTimeout(showPartialLine, PARTIAL_LINE_DELAY_MS);
        return this.isBackedUp ? this.room() : undefined;
      },
      end: () => {
        take(redactor.end());
        add(chunker.end());
        clearTimeout(timer);
        return tail.text();
      },
    };
  }

  /** Resolves when the server has stored everything, or cannot be told any more. */
  async flush(): Promise<void> {
    await this.sending;
  }

  private async room(): Promise<void> {
    while (this.isBackedUp) await this.batch;
  }

  private enqueue(stream: LogStream, at: number, bytes: Buffer): void {
    const lineCount = countLines(bytes);
    const firstLine = this.lineCount;
    this.lineCount += lineCount;
    if (this.isAbandoned) return;
    const last = this.queue.at(-1);
    if (
      last?.stream === stream &&
      last.pieces.at(-1)?.at(-1) === NEWLINE &&
      last.size + bytes.length <= MAX_JOINED_BYTES
    ) {
      last.pieces.push(bytes);
      last.size += bytes.length;
      last.lineCount += lineCount;
    } else {
      this.queue.push({ firstLine, lineCount, stream, at, pieces: [bytes], size: bytes.length });
    }
    this.queuedBytes += bytes.length;
    this.sending ??= this.sendAll();
  }

  private async sendAll(): Promise<void> {
    while (this.queue.length > 0) {
      this.batch = this.sendBatch();
      await this.batch;
    }
    this.sending = null;
  }

  private async sendBatch(): Promise<void> {
    let bytes = 0;
    let count = 0;
    while (count < Math.min(this.queue.length, MAX_BATCH_CHUNKS) && bytes < MAX_BATCH_BYTES) {
      bytes += this.queue[count++]?.size ?? 0;
    }
    const chunks = this.queue
      .splice(0, count)
      .map(({ pieces, size, ...chunk }) => ({ ...chunk, bytes: Buffer.concat(pieces, size) }));
    try {
      await this.send(chunks);
      this.queuedBytes -= bytes;
      noteSpentBytes(bytes);
    } catch {
      this.isAbandoned = true;
      this.queue.length = 0;
      this.queuedBytes = 0;
    }
  }
}
