import type { LinePage } from "./log-store";

const LINES = 60;
/** The server renders these lines, and a slow network has to carry them before anything else. */
const MAX_CHARS = 64_000;

/** The request for the lines that come with a page's HTML. */
export function lastLinesOf(jobId: string) {
  return { jobId, from: -LINES, count: LINES };
}

/** The last of the lines that fit. Undefined if the last line of the log is not among them. */
export function withinPreloadLimit(page: LinePage): LinePage | undefined {
  let chars = 0;
  const dropped =
    page.lines.findLastIndex(({ text }) => {
      chars += text.length;
      return chars > MAX_CHARS;
    }) + 1;
  const isEnd = page.firstLine + page.lines.length === page.lineCount;
  if (!isEnd || (dropped > 0 && dropped === page.lines.length)) return undefined;
  return { ...page, firstLine: page.firstLine + dropped, lines: page.lines.slice(dropped) };
}
