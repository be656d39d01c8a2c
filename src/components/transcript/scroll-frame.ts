import type { LineRange } from "./log-store";

const LINE_PX = 20;
/** Browsers cap an element's height, some at 17 million pixels, and lose precision well before that. */
const MAX_SPACER_PX = 4_000_000;
const END_SLACK_PX = 4;

/**
 * The geometry of a scrolling log. The viewport holds a spacer, the rows (each with `data-line`) and a spacer. The
 * spacers stand for the lines that are not in the page, so that the scroll bar spans the whole log.
 */
export class ScrollFrame {
  readonly content: HTMLElement;
  private readonly before: HTMLElement;
  private readonly after: HTMLElement;
  private beforePx = 0;
  private afterPx = 0;
  private pxPerLine = LINE_PX;
  private scrollTop = 0;
  private anchor: { line: number; top: number } | null = null;

  constructor(readonly viewport: HTMLElement) {
    [this.before, this.content, this.after] = [...viewport.children] as [HTMLElement, HTMLElement, HTMLElement];
  }

  /** How far the reader has scrolled since the position was last remembered. */
  movement(): number {
    return this.viewport.scrollTop - this.scrollTop;
  }

  isAtEnd(): boolean {
    const { scrollHeight, scrollTop, clientHeight } = this.viewport;
    return scrollHeight - scrollTop - clientHeight <= END_SLACK_PX;
  }

  /** How far the rows reach past each edge of the view. */
  reach(): { above: number; below: number } {
    const { scrollTop, clientHeight } = this.viewport;
    const above = scrollTop - this.beforePx;
    return { above, below: this.content.offsetHeight - above - clientHeight };
  }

  /** The bounds of the rows within `margin` of the view; null on a side where all of them are. */
  linesWithin(margin: number): { from: number | null; to: number | null } {
    const { scrollTop, clientHeight } = this.viewport;
    const rows = this.rows();
    const first = rows.findLast((row) => this.topOf(row) <= scrollTop - margin);
    const beyond = rows.find((row) => this.topOf(row) >= scrollTop + clientHeight + margin);
    return { from: first && first !== rows[0] ? lineOf(first) : null, to: beyond ? lineOf(beyond) : null };
  }

  /** The line that the scroll position stands for, if no row is in view. */
  lineUnderSpacer({ from, to }: LineRange, lineCount: number): number | null {
    const { scrollTop, clientHeight } = this.viewport;
    const { above, below } = this.reach();
    if (above <= -clientHeight || (scrollTop === 0 && from > 0)) {
      return Math.floor((from * scrollTop) / Math.max(this.beforePx, 1));
    }
    if (below > -clientHeight) return null;
    return Math.min(to + Math.floor(((lineCount - to) * (-below - clientHeight)) / this.afterPx), lineCount - 1);
  }

  remember(): void {
    const { scrollTop, clientHeight } = this.viewport;
    const inView = this.rows().filter((row) => {
      const top = this.topOf(row);
      return top + row.offsetHeight > scrollTop && top < scrollTop + clientHeight;
    });
    const row = inView.find((candidate) => candidate.dataset.missing === undefined) ?? inView[0];
    this.anchor = row ? { line: lineOf(row), top: this.topOf(row) } : null;
    this.scrollTop = scrollTop;
  }

  showEnd(range: LineRange, lineCount: number): void {
    this.fit(range, lineCount);
    this.setSpacers(range.from * this.pxPerLine, 0);
    this.scrollTo(this.viewport.scrollHeight);
  }

  /** Puts a line in the upper part of the view. False while it has no row. */
  showLine(line: number, range: LineRange, lineCount: number): boolean {
    const row = this.rowAt(line);
    if (!row || lineOf(row) !== line) return false;
    this.fit(range, lineCount);
    this.setSpacers(range.from * this.pxPerLine, this.afterPx);
    this.scrollTo(this.topOf(row) - this.viewport.clientHeight / 4);
    return true;
  }

  /** Moves the rows to where the reader has scrolled, which leaves a drag of the scroll bar undisturbed. */
  bringRowsIntoView(range: LineRange, lineCount: number): void {
    this.setSpacers(range.from === 0 ? 0 : this.scrollTop, this.afterPx);
    this.fit(range, lineCount);
    this.remember();
  }

  /**
   * Keeps what is being read where it is when rows above it come, go or change. The upper spacer takes up the
   * difference if it can, because setting the scroll position would cut a flick or a wheel's glide short.
   */
  keepPlace(range: LineRange, lineCount: number): void {
    this.fit(range, lineCount);
    const row = this.anchor && this.rowAt(this.anchor.line);
    const shift = row && this.anchor ? this.topOf(row) - this.anchor.top : 0;
    const absorbed = this.beforePx - shift;
    const beforePx = range.from > 0 && absorbed > 0 ? absorbed : range.from * this.pxPerLine;
    this.moveRows(beforePx, beforePx - absorbed);
  }

  /** Once scrolling has ended, gives the upper spacer its true share again. */
  straighten({ from }: LineRange): void {
    const drift = from * this.pxPerLine - this.beforePx;
    if (this.anchor && Math.abs(drift) >= 1) this.moveRows(this.beforePx + drift, drift);
  }

  private moveRows(beforePx: number, scrollBy: number): void {
    const { scrollTop } = this.viewport;
    const unseen = this.movement();
    this.setSpacers(beforePx, this.afterPx);
    if (Math.abs(scrollBy) >= 1) this.viewport.scrollTop = scrollTop + scrollBy;
    this.remember();
    // Scrolling whose event has yet to come must still count as the reader's.
    this.scrollTop -= unseen;
  }

  private fit({ to }: LineRange, lineCount: number): void {
    this.pxPerLine = Math.min(LINE_PX, MAX_SPACER_PX / lineCount);
    this.setSpacers(this.beforePx, (lineCount - to) * this.pxPerLine);
  }

  private setSpacers(beforePx: number, afterPx: number): void {
    this.beforePx = Math.round(beforePx);
    this.afterPx = Math.ceil(afterPx);
    this.before.style.height = `${this.beforePx}px`;
    this.after.style.height = `${this.afterPx}px`;
  }

  private scrollTo(top: number): void {
    this.viewport.scrollTop = top;
    this.remember();
  }

  private rows(): HTMLElement[] {
    return [...this.content.children] as HTMLElement[];
  }

  private rowAt(line: number): HTMLElement | undefined {
    return this.rows().find((row) => lineOf(row) >= line);
  }

  /** The content is each row's offset parent. */
  private topOf(row: HTMLElement): number {
    return this.beforePx + row.offsetTop;
  }
}

function lineOf(row: HTMLElement): number {
  return Number(row.dataset.line);
}
