import type { LineRange, LogStore } from "./log-store";
import { ScrollFrame } from "./scroll-frame";

const STEP_LINES = 40;
/** Reached only where nearly every line is hidden. */
const MAX_LINES = 5_000;
const MIN_MARGIN_PX = 500;

/**
 * Decides which lines of a log are in the page: those in view and a margin around them. Rows keep their natural
 * height, so nothing is measured ahead, and the cost does not depend on the log's length.
 */
export class LogWindow {
  range: LineRange = { from: 0, to: 0 };
  following = true;

  private frame: ScrollFrame | null = null;
  private destination: { line: number; byScrolling: boolean } | null = null;
  private version = 0;
  private scheduled = false;
  private readonly listeners = new Set<() => void>();

  constructor(private readonly store: LogStore) {}

  subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  getVersion = (): number => this.version;

  attach(viewport: HTMLElement): () => void {
    const frame = new ScrollFrame(viewport);
    this.frame = frame;
    const resizes = new ResizeObserver(() => this.rendered());
    resizes.observe(viewport);
    resizes.observe(frame.content);
    const detached = new AbortController();
    const options = { passive: true, signal: detached.signal };
    viewport.addEventListener("scroll", () => this.scrolled(), options);
    viewport.addEventListener("scrollend", () => frame.straighten(this.range), options);
    // Under fast output, keeping to the end would undo a wheel's first small step before it counted as scrolling.
    viewport.addEventListener("wheel", ({ deltaY }) => deltaY < 0 && viewport.scrollTop > 0 && this.hold(), options);
    const unsubscribe = this.store.subscribe(() => this.schedule());
    this.schedule();
    return () => {
      resizes.disconnect();
      detached.abort();
      unsubscribe();
      this.frame = null;
    };
  }

  follow(): void {
    this.following = true;
    this.destination = null;
    this.schedule();
  }

  hold(): void {
    if (!this.following) return;
    this.following = false;
    this.schedule();
  }

  goTo(line: number, byScrolling = false): void {
    this.following = false;
    this.destination = { line, byScrolling };
    this.schedule();
  }

  /** To be called whenever the rows in the page have changed. */
  rendered(): void {
    const { frame, store, range, destination } = this;
    if (!frame || store.lineCount === null) return;
    if (this.following && frame.movement() < 0 && !frame.isAtEnd()) this.hold();
    if (this.following) frame.showEnd(range, store.lineCount);
    else if (!destination) frame.keepPlace(range, store.lineCount);
    else if (destination.byScrolling) {
      if (range.from !== destination.line) return;
      frame.bringRowsIntoView(range, store.lineCount);
      this.destination = null;
    } else if (store.line(destination.line) && frame.showLine(destination.line, range, store.lineCount)) {
      this.destination = null;
    }
    if (!sameRange(this.nextRange(frame), range)) this.schedule();
  }

  private scrolled(): void {
    const { frame, store, range } = this;
    const movement = frame?.movement();
    if (!frame || !movement || store.lineCount === null) return;
    if (frame.isAtEnd()) {
      if (movement > 0) this.follow();
    } else {
      if (movement < 0) this.hold();
      const line = this.following ? null : frame.lineUnderSpacer(range, store.lineCount);
      if (line !== null) this.goTo(line, true);
    }
    frame.remember();
    if (!sameRange(this.nextRange(frame), range)) this.schedule();
  }

  private schedule(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    requestAnimationFrame(() => {
      this.scheduled = false;
      if (!this.frame) return;
      this.range = this.nextRange(this.frame);
      this.store.want(this.range, this.following);
      this.version++;
      for (const listener of this.listeners) listener();
    });
  }

  private nextRange(frame: ScrollFrame): LineRange {
    const { lineCount, loadedEnd } = this.store;
    if (!lineCount) return this.range;
    if (this.destination) {
      this.destination.line = Math.min(this.destination.line, lineCount - 1);
      const { from, to } = rangeAround(this.destination.line);
      return { from: this.destination.byScrolling ? this.destination.line : from, to: Math.min(to, lineCount) };
    }
    let { from, to } = this.range;
    if (this.following && loadedEnd - to > 2 * STEP_LINES) return { from: loadedEnd - 2 * STEP_LINES, to: loadedEnd };

    const margin = Math.max(frame.viewport.clientHeight, MIN_MARGIN_PX);
    const reach = frame.reach();
    // Rows are dropped a screenful at a time, so that most frames of a scroll render nothing.
    const hasSurplus = Math.max(reach.above, reach.below) > 3 * margin;
    const near = hasSurplus ? frame.linesWithin(2 * margin) : { from: null, to: null };
    const mayGrow = to - from < MAX_LINES;
    if (near.from !== null) from = near.from;
    else if (reach.above < margin && mayGrow) from = Math.max(from - STEP_LINES, 0);
    if (this.following) to = Math.max(to, loadedEnd);
    else if (near.to !== null) to = near.to;
    else if (reach.below < margin) to = Math.min(to + STEP_LINES, lineCount);
    return { from: Math.max(from, to - MAX_LINES), to };
  }
}

export function rangeAround(line: number): LineRange {
  return { from: Math.max(line - STEP_LINES, 0), to: line + 2 * STEP_LINES };
}

function sameRange(a: LineRange, b: LineRange): boolean {
  return a.from === b.from && a.to === b.to;
}
