import type { LogGrowth } from "@/protocol/realtime";
import type { LogLine } from "@/protocol/views";

export interface LineRange {
  from: number;
  /** Exclusive. */
  to: number;
}

export interface LinePage {
  firstLine: number;
  lines: LogLine[];
  lineCount: number;
}

export type FetchLines = (from: number, count: number) => Promise<LinePage>;

const PAGE_LINES = 250;
const TAIL_LINES = 120;
const KEPT_AROUND_LINES = 1_500;

/**
 * The lines of one job's log that lie near what is shown. Each is filed under its number, whether it was fetched or
 * pushed, so none can appear twice, and any that a dropped connection lost is simply one that is still missing.
 */
export class LogStore {
  /** Null until the server has said. */
  lineCount: number | null = null;
  /** One past the last line that has arrived. */
  loadedEnd = 0;
  lastOutputAt: number | null = null;
  error: unknown = null;

  private readonly lines = new Map<number, LogLine>();
  private readonly listeners = new Set<() => void>();
  private wanted: LineRange = { from: 0, to: 0 };
  private wantsTail = false;
  private mayHaveGrown = false;
  private fetching = false;

  constructor(
    private readonly fetchLines: FetchLines,
    known?: LinePage,
  ) {
    if (known) this.add(known.firstLine, known.lines, known.lineCount);
  }

  subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  line(number: number): LogLine | undefined {
    return this.lines.get(number);
  }

  /** Loads `range` and a page on either side, and with `tail` the log's end before anything else. */
  want(range: LineRange, tail: boolean): void {
    this.wanted = range;
    this.wantsTail = tail;
    void this.fetchMissing();
  }

  /** For after each connect, when pushes may have been missed, and for another try after an error. */
  refresh(): void {
    this.mayHaveGrown = true;
    this.error = null;
    void this.fetchMissing();
  }

  grow({ lineCount, tail }: Pick<LogGrowth, "lineCount" | "tail">): void {
    this.add(lineCount - tail.length, tail, lineCount);
    if (tail.length === 0) this.lastOutputAt = Date.now();
    void this.fetchMissing();
  }

  private add(firstLine: number, lines: LogLine[], lineCount: number): void {
    this.lineCount = Math.max(this.lineCount ?? 0, lineCount);
    lines.forEach((line, index) => {
      if (!this.lines.has(firstLine + index)) this.lines.set(firstLine + index, line);
    });
    const last = lines.at(-1);
    if (last && firstLine + lines.length > this.loadedEnd) {
      this.loadedEnd = firstLine + lines.length;
      this.lastOutputAt = last.at;
    }
    this.forgetDistant();
    this.notify();
  }

  private forgetDistant(): void {
    const { from, to } = this.wanted;
    if (this.lines.size < to - from + 4 * KEPT_AROUND_LINES) return;
    for (const number of this.lines.keys()) {
      const isNear = number >= from - KEPT_AROUND_LINES && number < to + KEPT_AROUND_LINES;
      if (!isNear && number < this.loadedEnd - PAGE_LINES) this.lines.delete(number);
    }
  }

  private nextRequest(): [from: number, count: number] | null {
    const { lineCount } = this;
    // Any answer tells the log's length, so a link to a line need not wait for the log's end.
    if (lineCount === null && this.wanted.to > 0) return [this.wanted.from, PAGE_LINES];
    if (this.mayHaveGrown) {
      this.mayHaveGrown = false;
      return [-TAIL_LINES, TAIL_LINES];
    }
    if (lineCount === null) return null;
    if (this.wantsTail && this.loadedEnd < lineCount) {
      return [Math.max(this.loadedEnd, lineCount - TAIL_LINES), TAIL_LINES];
    }
    const { from, to } = this.wanted;
    if (from === to) return null;
    for (let number = from; number < Math.min(to + PAGE_LINES / 2, lineCount); number++) {
      if (!this.lines.has(number)) return [number, PAGE_LINES];
    }
    for (let number = from - 1; number >= Math.max(from - PAGE_LINES / 2, 0); number--) {
      if (this.lines.has(number)) continue;
      // Long lines come a few at a time, so the request starts at the first line that is really missing.
      let start = Math.max(number + 1 - PAGE_LINES, 0);
      while (this.lines.has(start)) start++;
      return [start, number + 1 - start];
    }
    return null;
  }

  private async fetchMissing(): Promise<void> {
    if (this.fetching || this.error) return;
    this.fetching = true;
    try {
      for (let request = this.nextRequest(); request; request = this.nextRequest()) {
        const page = await this.fetchLines(...request);
        this.add(page.firstLine, page.lines, page.lineCount);
        if (page.lines.length === 0 && !this.mayHaveGrown) break;
      }
    } catch (error) {
      this.error = error;
      this.notify();
    } finally {
      this.fetching = false;
    }
  }

  private notify(): void {
    for (const listener of this.listeners) listener();
  }
}
