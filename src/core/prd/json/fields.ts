import { unixLines } from "../../text";
import { quote, Refusal } from "../refusal";
import { lookUp, type Meaning } from "../spellings";
import type { JsonNode, Property } from "./tree";

type Table = "story" | "document" | "link";
export type Fields<Name extends Table> = Partial<Record<Meaning<Name>, Property[]>>;

/** An object's properties by meaning, the best spelling first. Of a repeated key the last counts, as in JSON.parse. */
export function fieldsOf<Name extends Table>(table: Name, node: JsonNode): Fields<Name> {
  const fields: Fields<Name> = {};
  if (node.type !== "object") return fields;
  for (const property of node.properties) {
    const meaning = lookUp(table, property.key)?.meaning;
    if (!meaning) continue;
    // Ranking takes several times as long, and few objects need it.
    if (fields[meaning]) return rankedFieldsOf(table, node.properties);
    fields[meaning] = [property];
  }
  return fields;
}

function rankedFieldsOf<Name extends Table>(table: Name, properties: Property[]): Fields<Name> {
  const fields: Fields<Name> = {};
  const known = new Map<string, { meaning: Meaning<Name>; rank: number; property: Property }>();
  for (const property of properties) {
    const spelling = lookUp(table, property.key);
    if (!spelling) continue;
    if (table === "story" && /^(id|title)$/.test(spelling.meaning) && known.has(property.key)) {
      throw new Refusal(property.keyOffset, `This story has ${quote(property.key)} twice. Is a "}, {" missing?`);
    }
    known.set(property.key, { meaning: spelling.meaning, rank: spelling.rank, property });
  }
  for (const { meaning, property } of [...known.values()].sort((a, b) => a.rank - b.rank)) {
    fields[meaning] ??= [];
    fields[meaning].push(property);
  }
  return fields;
}

/** A string, number or boolean as text. The number 1.10 stays "1.10". */
export function literalText(node: JsonNode | undefined): string {
  if (node?.type !== "literal" || node.value === null) return "";
  return typeof node.value === "string" ? unixLines(node.value).trim() : node.source;
}

export function firstLiteral(properties: Property[] = []): string {
  return properties.map(({ value }) => literalText(value)).find(Boolean) ?? "";
}

/** Any value as text for a reader. */
export function proseOf(node: JsonNode, separator = "\n"): string {
  if (node.type === "literal") return literalText(node);
  const parts =
    node.type === "array"
      ? node.items.map((item) => proseOf(item, "; "))
      : node.properties.map(({ key, value }) => `${key}: ${proseOf(value, ", ")}`);
  return parts.filter(Boolean).join(separator);
}
