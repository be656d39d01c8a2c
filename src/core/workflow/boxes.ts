import { oneLine } from "../text";
import type { Workflow } from "./schema";

export interface Boxes {
  ticked: number;
  total: number;
  /** The heading above the first open box. */
  currentSection: string | null;
}

/** The check boxes of a Markdown text, at any depth. One inside a code block is an example, and does not count. */
export function countBoxes(text: string): Boxes {
  const boxes: Boxes = { ticked: 0, total: 0, currentSection: null };
  let heading: string | null = null;
  let fence: string | null = null;
  for (const line of text.split(/\r\n?|\n/).map((untrimmed) => untrimmed.trim())) {
    const marks = /^(`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[0];
    if (fence) {
      if (marks === line && marks.startsWith(fence)) fence = null;
      continue;
    }
    fence = marks ?? null;
    heading = /^#{2,6}\s(.*)/.exec(line)?.[1]?.trim() ?? heading;
    const mark = /^(?:[-*+]|\d{1,9}[.)])\s+\[([ xX])\](?!\()/.exec(line)?.[1];
    if (mark === undefined) continue;
    if (mark !== " ") boxes.ticked++;
    else if (boxes.ticked === boxes.total) boxes.currentSection = heading;
    boxes.total++;
  }
  return boxes;
}

/** Appends each of the named checklists that the text lacks, as its next numbered section. */
export function withChecklists(text: string, { checklists }: Workflow, names: string[]): string {
  const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  let result = text;
  for (const { name, title, items } of checklists?.lists ?? []) {
    const headings = result.match(/^## .*/gm) ?? [];
    const label = `${title} (checklist ${name})`;
    if (!names.includes(name) || headings.some((heading) => heading.includes(label))) continue;
    const section = [
      `## Section ${headings.length + 1} — ${label}`,
      "",
      ...items.map((item) => `- [ ] ${oneLine(item)}`),
    ];
    result = [result.trimEnd(), "", ...section, ""].join(lineEnd);
  }
  return result;
}
