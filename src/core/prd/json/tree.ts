import { type JSONVisitor, printParseErrorCode, visit } from "jsonc-parser";
import { limitStructure, UNSTORABLE } from "../limits";
import { Refusal } from "../refusal";

export interface Property {
  key: string;
  keyOffset: number;
  value: JsonNode;
}

interface Span {
  offset: number;
  end: number;
}
export type JsonObject = Span & { type: "object"; properties: Property[] };
type JsonArray = Span & { type: "array"; items: JsonNode[] };
type JsonLiteral = Span & { type: "literal"; value: string | number | boolean | null; source: string };
export type JsonNode = JsonObject | JsonArray | JsonLiteral;

const CAUSES: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: "unexpected text; keys and strings need straight double quotes",
  UnexpectedEndOfString: "a string is not closed on its line",
  InvalidCharacter: "a string holds a tab or another control character that is not escaped",
  InvalidEscapeCharacter: "a backslash in a string must be doubled",
  CloseBraceExpected: "a closing } is missing",
  CloseBracketExpected: "a closing ] is missing",
  EndOfFileExpected: "there is more text after the end of the document",
};

/** Parses the JSON in `text`, which starts at `base` in its file. Comments and trailing commas are fine. */
export function parseJsonTree(text: string, base = 0): JsonNode {
  const document: JsonArray = { type: "array", items: [], offset: base, end: base };
  const parents: (JsonObject | JsonArray)[] = [];
  let parent: JsonObject | JsonArray = document;
  let [key, keyOffset] = ["", 0];
  let count = 0;

  const add = (value: JsonNode) => {
    limitStructure(value.offset, parents.length, ++count);
    if (parent.type === "array") parent.items.push(value);
    else parent.properties.push({ key, keyOffset, value });
  };
  const open = (node: JsonObject | JsonArray) => {
    parents.push(parent);
    add(node);
    parent = node;
  };
  const close = (offset: number) => {
    parent.end = base + offset + 1;
    parent = parents.pop() ?? document;
  };
  const storable = <Value>(value: Value, offset: number): Value => {
    if (typeof value !== "string" || !UNSTORABLE.test(value)) return value;
    throw new Refusal(base + offset, "This string holds \\u0000 or half of a surrogate pair, which is not text.");
  };
  const visitor: JSONVisitor = {
    onObjectBegin: (offset) => open({ type: "object", properties: [], offset: base + offset, end: 0 }),
    onArrayBegin: (offset) => open({ type: "array", items: [], offset: base + offset, end: 0 }),
    onObjectEnd: close,
    onArrayEnd: close,
    onObjectProperty: (name, offset) => {
      [key, keyOffset] = [storable(name, offset), base + offset];
    },
    onLiteralValue: (value, offset, length) => {
      const source = text.slice(offset, offset + length);
      add({
        type: "literal",
        value: storable(value, offset),
        source,
        offset: base + offset,
        end: base + offset + length,
      });
    },
    onError: (code, offset) => {
      const name = printParseErrorCode(code);
      throw new Refusal(
        base + offset,
        `Not valid JSON: ${CAUSES[name] ?? name.replace(/\B[A-Z]/g, " $&").toLowerCase()}.`,
      );
    },
  };
  visit(text.replace(/^\uFEFF/, " "), visitor, { allowTrailingComma: true });
  return document.items[0] ?? document;
}

export function toValue(node: JsonNode): unknown {
  if (node.type === "literal") return node.value;
  if (node.type === "array") return node.items.map(toValue);
  return Object.fromEntries(node.properties.map(({ key, value }) => [key, toValue(value)]));
}
