import type { JsonNode, JsonObject, Property } from "../json/tree";
import { gapBefore, insertion, matchAt, type Span, type Splice } from "./writer";

const TO_COMMA = /(?:\s|\/\/.*|\/\*[\s\S]*?\*\/)*?,/y;

const spanOfProperty = ({ keyOffset, value }: Property): Span => ({ start: keyOffset, end: value.end });

function entrySpans(list: JsonNode): Span[] {
  if (list.type === "object") return list.properties.map(spanOfProperty);
  return list.type === "array" ? list.items.map(({ offset, end }) => ({ start: offset, end })) : [];
}

/** The line break and indent before an entry, or the space before it on its line. */
export function leadOf(text: string, offset: number): string {
  return /(\r\n?|\n)?[ \t]*$/.exec(gapBefore(text, offset))?.[0] ?? "";
}

/** Removes the entries that start at `starts`, with their commas. Comments stay. */
export function removeEntries(text: string, list: JsonNode, starts: Set<number>): Splice[] {
  const entries = entrySpans(list);
  const comma = ({ end }: Span): Splice[] => {
    const { length } = matchAt(text, end, TO_COMMA);
    return length > 0 ? [{ start: end + length - 1, end: end + length, text: "" }] : [];
  };
  const [last, lastKept] = [entries.at(-1), entries.findLast(({ start }) => !starts.has(start))];
  const leavesComma = last && lastKept && last !== lastKept && comma(last).length === 0;
  return [
    ...entries
      .filter(({ start }) => starts.has(start))
      .flatMap((entry) => [
        { ...entry, start: entry.start - leadOf(text, entry.start).length, text: "" },
        ...comma(entry),
      ]),
    ...(leavesComma ? comma(lastKept) : []),
  ];
}

/** How an object is laid out, so that what is added to it looks the same. */
export class Layout {
  /** What stands before a property. */
  readonly lead: string;
  readonly colon: string;
  readonly #step: string;

  constructor(text: string, node: JsonObject, start: number) {
    const last = node.properties.at(-1);
    this.lead = last ? leadOf(text, last.keyOffset) : " ";
    this.colon = last && !gapBefore(text, last.value.offset) ? ":" : ": ";
    const outer = leadOf(text, start);
    this.#step = (this.lead.startsWith(outer) && this.lead.slice(outer.length).replace(/[\r\n]/g, "")) || "  ";
  }

  property(key: string, value: string): string {
    return JSON.stringify(key) + this.colon + value;
  }

  array(items: string[], isTall: boolean): string {
    if (items.length === 0 || !isTall || !/[\r\n]/.test(this.lead)) return `[${items.join(this.lead ? ", " : ",")}]`;
    return `[${items.map((item) => this.lead + this.#step + item).join(",")}${this.lead}]`;
  }
}

/** Gathers the changes to one object's properties. */
export class ObjectEdit {
  readonly #replaced: Splice[] = [];
  readonly #added: string[] = [];
  readonly #removed = new Set<number>();

  constructor(
    private readonly text: string,
    private readonly node: JsonObject,
    readonly layout: Layout,
  ) {}

  /** Gives `property` the value, which is JSON. Without a property, adds one under `key`. */
  set(property: Property | undefined, key: string, value: string): void {
    if (property) this.#replaced.push({ start: property.value.offset, end: property.value.end, text: value });
    else this.#added.push(`,${this.layout.lead}${this.layout.property(key, value)}`);
  }

  remove(properties: Property[]): void {
    for (const { keyOffset } of properties) this.#removed.add(keyOffset);
  }

  splices(): Splice[] {
    const last = this.node.properties.findLast(({ keyOffset }) => !this.#removed.has(keyOffset));
    const added = last && this.#added.length > 0 ? [insertion(last.value.end, this.#added.join(""))] : [];
    return [...this.#replaced, ...added, ...removeEntries(this.text, this.node, this.#removed)];
  }
}
