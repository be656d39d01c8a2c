import type { DraftStory, Located } from "../draft";
import { parseJsonTree, toValue } from "../json/tree";
import { Refusal } from "../refusal";
import { isBlank, meaningOfPhrase, type StoryField } from "../spellings";
import type { StateText } from "../state";
import { codeSpans, namesStories, oneLine, readPriority, splitIds } from "../values";
import type { Line } from "./lines";
import { type Box, boxOf, type Label, labelOf, proseOf } from "./syntax";

export interface Body {
  story: Pick<
    DraftStory,
    "description" | "acceptanceCriteria" | "priority" | "dependsOn" | "blocks" | "notes" | "labels" | "checks"
  >;
  state: StateText | undefined;
  /** The boxes of its criteria. */
  boxes: Box[];
  /** The lines that each field was read from. */
  fields: Parts;
}

const SHORT_FIELDS: (StoryField | undefined)[] = ["priority", "status", "done", "dependsOn", "blocks", "labels"];
const LONG_FIELDS: (StoryField | undefined)[] = ["description", "criteria", "notes", "checks"];

type Parts = Partial<Record<StoryField, Line[]>>;

/** Reads what stands below a story's heading or a checklist's item. */
export function readBody(lines: Line[]): Body {
  const parts = sortIntoFields(lines);
  const values = (field: StoryField): Located<string>[] =>
    (parts[field] ?? [])
      .filter(({ content }) => content)
      .map((line) => ({ value: line.content, offset: line.contentOffset }));
  const text = parts.description ?? [];
  const criteria = parts.criteria ?? text.filter((line, index) => isBoxOrItsRest(text, index) && line.content);
  const taken = new Set(criteria);
  const prose = text.filter((line) => !taken.has(line));
  const [priority] = values("priority");
  const [state] = [...values("done"), ...values("status")];
  return {
    story: {
      description: proseOf(prose.map(({ raw }) => raw)),
      acceptanceCriteria: readCriteria(criteria),
      priority: priority ? readPriority(priority) : null,
      dependsOn: [...values("dependsOn"), ...values("prerequisites")].flatMap(readLinks),
      blocks: values("blocks").flatMap(readLinks),
      notes: proseOf((parts.notes ?? []).map(({ raw }) => raw)),
      labels: values("labels")
        .flatMap(splitIds)
        .map(({ value }) => value),
      checks: values("checks").map(readCheck),
    },
    state: state && { ...state, source: state.value },
    boxes: criteria.flatMap((line) => boxOf(line) ?? []),
    fields: { ...parts, description: prose, criteria },
  };
}

function sortIntoFields(lines: Line[]): Parts {
  const parts: Parts = {};
  let current = { field: "description" as StoryField, level: 0, isLabelled: false, isEmpty: true };
  const add = (line: Line) => {
    parts[current.field] ??= [];
    parts[current.field]?.push(line);
    current.isEmpty &&= !line.content;
  };
  for (const line of lines.flatMap(splitFields)) {
    if (line.kind === "rule") continue;
    const isInList = line.kind !== "heading" && line.level > current.level;
    const isProse = current.field === "description" || current.field === "notes";
    const label = line.isQuoted && isProse && current.isLabelled ? undefined : labelOf(line);
    if (label?.field && startsField(label, isInList && current.field === "criteria")) {
      current = {
        field: label.field,
        level: line.kind === "heading" ? 0 : line.level,
        isLabelled: true,
        isEmpty: true,
      };
      add({ ...line, kind: "text", raw: label.value, content: label.value, contentOffset: label.offset });
      continue;
    }
    const isOver = isProse
      ? line.kind === "heading"
      : line.kind === "heading" ||
        (!current.isEmpty && line.raw.trim() !== "" && !continues(current.field, line, isInList, parts));
    if (isOver) current = { field: "description", level: 0, isLabelled: false, isEmpty: true };
    add(line);
  }
  return parts;
}

function continues(field: StoryField, line: Line, isInList: boolean, parts: Parts): boolean {
  if (field !== "criteria") return isInList && parts[field]?.at(-1)?.kind === "item";
  // A bold line between two lists of criteria groups them.
  const label = labelOf(line);
  return isInList || (line.kind === "text" && !label);
}

/** Among criteria, "- Status: shows a badge" is one more of them. In prose, so is "After: the page reloads". */
function startsField({ field, isEmphasised, value }: Label, isAmongCriteria: boolean): boolean {
  if (isAmongCriteria && !isEmphasised) return false;
  if (field === "status" || field === "done") return isEmphasised || meaningOfPhrase("state", value) !== undefined;
  if (field === "prerequisites") return /\d/.test(value) && namesStories(value);
  if (field === "priority") return isEmphasised || /^\S*$|\d/.test(value);
  return SHORT_FIELDS.includes(field) || (LONG_FIELDS.includes(field) && !(isAmongCriteria && field === "criteria"));
}

/** "**Priority:** P1 | **Status:** open" is two fields. */
function splitFields(line: Line): Line[] {
  if (line.isQuoted || !SHORT_FIELDS.includes(labelOf(line)?.field) || line.content.includes("`")) return [line];
  let contentOffset = line.contentOffset;
  return line.content.split(/(?<=\s)(?=\*\*[^*:]{1,40}(?::\*\*|\*\*:))/).map((part) => {
    const content = part
      .trimEnd()
      .replace(/[|·•,;]$/, "")
      .trimEnd();
    const piece = { ...line, raw: content, content, contentOffset };
    contentOffset += part.length;
    return piece;
  });
}

function isBoxOrItsRest(lines: Line[], index: number): boolean {
  const line = lines[index];
  if (!line || line.isQuoted) return false;
  const previous = lines[index - 1];
  return Boolean(boxOf(line) ?? (line.kind === "text" && line.level > 0 && previous && boxOf(previous)));
}

function readCriteria(lines: Line[]): string[] {
  const criteria: string[][] = [];
  for (const line of lines) {
    const text = boxOf(line)?.text ?? (line.content || line.raw);
    const last = criteria.at(-1);
    if (last && line.kind !== "item" && (line.level > 0 || line.kind === "other")) last.push(text);
    else criteria.push([text]);
  }
  return criteria.map((pieces) => oneLine(pieces.join(" "))).filter(Boolean);
}

/** "US-001: the schema" and "None - it stands alone" say it in their first words. */
function readLinks({ value, offset }: Located<string>): Located<string>[] {
  const start = value.includes("`") ? value : (value.split(/: | [-–—] /, 1)[0] ?? "");
  return isBlank(start) ? [] : splitIds({ value: start, offset });
}

function readCheck({ value, offset }: Located<string>): Located<unknown> {
  const [command] = value.startsWith("`") ? codeSpans(value) : [];
  if (!command) throw new Refusal(offset, "A check is a command in backticks. Put prose under Acceptance Criteria.");
  if (!command.startsWith('{"')) return { value: command, offset };
  return { value: toValue(parseJsonTree(command, offset)), offset };
}
