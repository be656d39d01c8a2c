import type { BlockSource } from "../draft";
import { code, isPlain, markdownFields } from "../export";
import { isMadeUpId, madeUpId } from "../made-up-ids";
import { INLINE_DEPENDENCIES } from "../markdown/checklist";
import type { Line } from "../markdown/lines";
import { boxOf, labelOf, splitId } from "../markdown/syntax";
import type { StoryField } from "../spellings";
import { oneLine } from "../values";
import type { Planned } from "./plan";
import {
  type Field,
  gapBefore,
  insertion,
  matchAt,
  newlineOf,
  removeLines,
  type Span,
  type Splice,
  type Wanted,
  type Writer,
  type Written,
} from "./writer";

type Story = Written<BlockSource>;
type BodyField = Exclude<Field, "title">;

const MEANINGS: Record<BodyField, StoryField[]> = {
  description: ["description"],
  acceptanceCriteria: ["criteria"],
  priority: ["priority"],
  dependsOn: ["dependsOn", "prerequisites"],
  blocks: ["blocks"],
  labels: ["labels"],
  checks: ["checks"],
  notes: ["notes"],
};

const endOf = ({ offset, raw }: Line) => offset + raw.length;
const isFilled = ({ raw, kind }: Line) => kind !== "rule" && raw.trim() !== "";
const spanOfLines = (lines: Line[]): Span => ({ start: lines[0]?.offset ?? 0, end: lines.map(endOf).at(-1) ?? 0 });

function titleWithId({ id, title }: Planned): string {
  // A closing hash would be dropped from a heading.
  const text = title.endsWith("#") ? `${title} #` : title;
  return `${splitId(`${id}: x`)?.id === id && !isMadeUpId(id) ? id : code(id)}: ${text}`;
}

/** For Markdown whose stories are headings or a checklist's items. It rewrites the lines of a changed field alone. */
export class BlockWriter implements Writer<BlockSource> {
  readonly #newline: string;

  constructor(private readonly text: string) {
    this.#newline = newlineOf(text);
  }

  spanOf({ source: { head, body } }: Story): Span {
    // A heading may be underlined.
    const underline = /^[=-]+\s*$/.test(body[0]?.raw ?? "") ? body.slice(0, 1) : [];
    return spanOfLines([...head, ...underline, ...body.filter(isFilled)]);
  }

  append(last: Story, stories: Planned[]): Splice[] {
    const [head] = last.source.head;
    const isItem = last.source.kind === "item";
    const marker = head.raw.slice(0, head.contentOffset - head.offset);
    const gap = isItem ? gapBefore(this.text, head.offset).replace(/^[ \t]+/, "") : "";
    const isTight =
      isItem && (gap.length <= this.#newline.length || !/^\s*([-*+]|\d+[.)]) /m.test(this.text.slice(0, head.offset)));
    const blocks = stories.map((story) => {
      const isBare = story.id === madeUpId(story.title) && !splitId(story.title);
      const text = isBare ? story.title : titleWithId(story);
      if (isItem) return `${marker}[ ] ${text}`;
      if (head.kind !== "heading") return `**${text}**`;
      const status = last.source.fields.status
        ? `${this.#newline.repeat(2)}${markdownFields({ ...story, passes: false }).passes}`
        : "";
      return `${"#".repeat(head.level)} ${boxOf(head) ? "[ ] " : ""}${text}${status}`;
    });
    return [
      insertion(this.spanOf(last).end, blocks.map((block) => this.#newline.repeat(isTight ? 1 : 2) + block).join("")),
    ];
  }

  remove(stories: Story[]): Splice[] {
    return stories.map((story) => {
      const { start, end } = this.spanOf(story);
      const rule = story.source.kind === "section" ? matchAt(this.text, end, /\s*\n-{3,}[ \t]*(?=[\r\n]|$)/y) : "";
      return removeLines(this.text, { start, end: end + rule.length });
    });
  }

  update(story: Story, wanted: Wanted, changed: Field[]): Splice[] {
    const fields = (Object.keys(MEANINGS) as BodyField[]).filter((field) => changed.includes(field));
    return [...this.#head(story, wanted, changed), ...fields.flatMap((field) => this.#field(story, wanted, field))];
  }

  #head(story: Story, wanted: Wanted, changed: Field[]): Splice[] {
    const { head, kind } = story.source;
    const start = head[0].contentOffset + head[0].content.length - (boxOf(head[0])?.text ?? head[0].content).length;
    const last = head.at(-1) ?? head[0];
    const end = last.contentOffset + last.content.length;
    const before = this.text.slice(start, end);
    const inline = kind === "item" ? INLINE_DEPENDENCIES.exec(before)?.[0] : undefined;
    let text = inline && changed.includes("dependsOn") ? before.replace(inline, "").trimEnd() : before;
    if (changed.includes("title")) {
      const at = text.lastIndexOf(story.title);
      // An id that was made from the title has to be written down, or the story would become another.
      const losesId = isMadeUpId(story.id) && !text.includes(story.id);
      const rest = inline && text.includes(inline) ? ` ${inline}` : "";
      text =
        at < 0 || losesId
          ? titleWithId(wanted) + rest
          : text.slice(0, at) + wanted.title + text.slice(at + story.title.length);
    }
    return text === before ? [] : [{ start, end, text }];
  }

  #field(story: Story, wanted: Wanted, field: BodyField): Splice[] {
    const { fields, body } = story.source;
    const read = MEANINGS[field].flatMap((meaning) => fields[meaning] ?? []);
    const block = field === "blocks" ? blocksField(wanted) : markdownFields(wanted)[field];
    const [only, ...more] = read.filter(({ content }) => content);
    // The value alone, since its line may hold other fields too.
    if (only && more.length === 0 && /^(priority|dependsOn|blocks|labels)$/.test(field)) {
      const isShared =
        Object.values(fields)
          .flat()
          .filter(({ offset }) => offset === only.offset).length > 1;
      const text = block.replace(/^\S[^:]*:\*\* /, "") || "none";
      if (block || isShared)
        return [{ start: only.contentOffset, end: only.contentOffset + only.content.length, text }];
    }
    const offsets = new Set(read.map(({ offset }) => offset));
    const runs: Line[][] = [[]];
    for (const line of body.filter(isFilled)) {
      if (offsets.has(line.offset)) runs.at(-1)?.push(line);
      else runs.push([]);
    }
    const [first, ...others] = runs.filter((run) => run.length > 0);
    const removals = (lines: Line[][]) => lines.map((run) => removeLines(this.text, spanOfLines(run)));
    if (!first) return block ? [this.#newField(story, field, block)] : [];
    if (!block) return removals([first, ...others]);
    return [this.#replacement(story, wanted, field, first, block), ...removals(others)];
  }

  #replacement(story: Story, wanted: Wanted, field: BodyField, lines: Line[], block: string): Splice {
    const items = lines.filter((line) => line.kind === "item" && labelOf(line)?.field !== "criteria");
    const [model] = items;
    if (field === "acceptanceCriteria" && model) {
      const marker = model.raw.slice(0, model.contentOffset - model.offset);
      const box = boxOf(model) ? `[${wanted.passes ? "x" : " "}] ` : "";
      const kept = new Map(items.map((line) => [oneLine(boxOf(line)?.text ?? line.content), line]));
      const rows = wanted.acceptanceCriteria.map(oneLine).map((text) => {
        const line = kept.get(text);
        return line?.level === model.level ? line.raw : marker + box + text;
      });
      return { start: model.offset, end: spanOfLines(lines).end, text: rows.join(this.#newline) };
    }
    const [first] = lines;
    if (
      field === "description" &&
      first?.kind === "text" &&
      !first.isQuoted &&
      !labelOf(first) &&
      isPlain(wanted.description)
    ) {
      return { ...spanOfLines(lines), start: first.contentOffset, text: wanted.description };
    }
    return { ...spanOfLines(lines), text: this.#layOut(story, block) };
  }

  /** A description goes first, and the rest last, but before a closing status. */
  #newField(story: Story, field: BodyField, block: string): Splice {
    const { kind, head, body, fields } = story.source;
    const gap = this.#newline.repeat(kind === "item" ? 1 : 2);
    const filled = body.filter(isFilled);
    const status = filled.at(-1)?.offset === fields.status?.[0]?.offset ? filled.at(-1) : undefined;
    const next = field === "description" ? filled[0] : status;
    const text = this.#layOut(story, block);
    const end = next ? (filled.findLast(({ offset }) => offset < next.offset) ?? head.at(-1)) : undefined;
    return insertion(end ? endOf(end) : this.spanOf(story).end, gap + text);
  }

  /** Below a checklist's item, a field is an item of its own. */
  #layOut({ source: { kind, head } }: Story, block: string): string {
    const indent = head[0].raw.slice(0, head[0].contentOffset - head[0].offset).replace(/\S/g, " ");
    const lines = block.split("\n");
    return (kind === "item" ? lines.map((line, index) => `${indent}${index ? " " : "-"} ${line}`) : lines).join(
      this.#newline,
    );
  }
}

function blocksField({ blocks }: Wanted): string {
  return blocks.length > 0 ? `**Blocks:** ${blocks.map(code).join(", ")}` : "";
}
