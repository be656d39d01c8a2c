import { keepStart, oneLine, storable } from "./text";

const MAX_LEARNING_BYTES = 8_000;

/** The lines of `after` that `before` does not have, or has less often. */
export function addedLines(before: string, after: string): string[] {
  if (after.startsWith(before)) return after.slice(before.length).split(/\r?\n/);
  const known = new Map<string, number>();
  for (const line of before.split(/\r?\n/)) known.set(line, (known.get(line) ?? 0) + 1);
  return after.split(/\r?\n/).filter((line) => {
    const left = known.get(line) ?? 0;
    known.set(line, left - 1);
    return left <= 0;
  });
}

function tidy(lines: string[]): string {
  return lines
    .map((line) => line.trimEnd())
    .filter((line) => line !== "" && !/^(-{3,}|`{3,}text|## (\[?\d{4}-\d\d-\d\d.*|Codebase Patterns))$/.test(line))
    .join("\n");
}

/** What an agent added to the progress file, less the framing that the product writes itself. */
export function readLearnings(before: string, after: string): string | null {
  return keepStart(storable(tidy(addedLines(before, after))), MAX_LEARNING_BYTES) || null;
}

/** The section for lasting lessons that other Ralph tools keep at the top of the file. */
export function readPatterns(progress: string): string | null {
  const section = /^## Codebase Patterns[^\n]*\n([\s\S]*?)(?=^## |^---|$(?![\s\S]))/m.exec(progress)?.[1] ?? "";
  return keepStart(storable(tidy(section.split("\n"))), MAX_LEARNING_BYTES) || null;
}

export interface ProgressEntry {
  date: string;
  storyKey: string;
  title: string;
  learnings: string[];
}

/** In Markdown the text goes in a code block, which no formatter rewraps. */
export function appendProgress(
  path: string,
  existing: string,
  { date, storyKey, title, learnings }: ProgressEntry,
): string {
  const body = [oneLine(title), ...learnings].join("\n");
  const longestFence = (body.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestFence + 1);
  const key = oneLine(storyKey);
  const entry = /\.(md|markdown)$/i.test(path)
    ? `## ${date} - \`${key}\`\n\n${fence}text\n${body}\n${fence}\n`
    : `## ${date} - ${key}\n${body}\n---\n`;
  const gap = existing === "" ? "" : existing.endsWith("\n") ? "\n" : "\n\n";
  return existing + `${gap}${entry}`.replaceAll("\n", existing.includes("\r\n") ? "\r\n" : "\n");
}
