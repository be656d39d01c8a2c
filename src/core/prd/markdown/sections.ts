import { meaningOf } from "../spellings";
import type { Line } from "./lines";
import { boxOf, labelOf, splitId, type Titled, withoutRemark } from "./syntax";

/** A heading with the lines below it, those of its subsections included: `start` to `end`. */
export interface Section {
  heading: Line;
  titled: Titled | undefined;
  parent: Section | undefined;
  level: number;
  start: number;
  end: number;
  /** It has a label or a subsection "Acceptance criteria" of its own. */
  hasCriteria: boolean;
}

/** Below every real heading. */
const BOLD_LEVEL = 7;
const MAX_NAME_LENGTH = 100;

export function readSections(lines: Line[]): Section[] {
  const sections: Section[] = [];
  let current: Section | undefined;
  lines.forEach((line, index) => {
    const isCriteria = !line.isQuoted && labelOf(line)?.field === "criteria";
    const level = line.kind === "heading" ? line.level : isBoldStoryTitle(line) ? BOLD_LEVEL : 0;
    while (level > 0 && current && current.level >= level) {
      current.end = index;
      current = current.parent;
    }
    if (isCriteria && current) current.hasCriteria = true;
    if (level === 0) return;
    const titled = splitId(boxOf(line)?.text ?? line.content);
    current = {
      heading: line,
      titled,
      parent: current,
      level,
      start: index + 1,
      end: lines.length,
      hasCriteria: false,
    };
    sections.push(current);
  });
  return sections;
}

function isBoldStoryTitle({ kind, content, level, isQuoted }: Line): boolean {
  if (kind !== "text" || level > 0 || isQuoted || !content.startsWith("**")) return false;
  return meaningOf("prefix", splitId(content)?.prefix ?? "") === "story";
}

export function ancestorsOf(section: Section | undefined): Section[] {
  return section ? [section, ...ancestorsOf(section.parent)] : [];
}

/** Cut short, since it is looked at for each story below it. */
export function nameOf({ heading }: Section): string {
  return withoutRemark(heading.content.slice(0, MAX_NAME_LENGTH).replace(/\p{Cs}$/u, "")).trim();
}
