import { isRecord } from "../collections";

/** Lenient readers: an agent's next version may change any field, and that must never be fatal. */
export type Fields = Record<string, unknown>;

export function parseFields(text: string): Fields | null {
  const value = text.trimStart().startsWith("{") ? parseJson(text) : null;
  return isRecord(value) ? value : null;
}

/** Null if it is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.trim());
  } catch {
    return null;
  }
}

export function asFields(value: unknown): Fields {
  return isRecord(value) ? value : {};
}

export function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asText(value: unknown): string {
  return typeof value === "string" ? value : "";
}

export function asAmount(value: unknown): number | null {
  return typeof value === "number" && Number.isFinite(value) && value >= 0 ? value : null;
}

export function asCount(value: unknown): number {
  return asAmount(value) ?? 0;
}

/** The value at a path of field names. */
export function dig(value: unknown, ...path: string[]): unknown {
  return path.reduce((inner, name) => asFields(inner)[name], value);
}

/** The first of these that is a text, and not an empty one. */
export function firstText(...values: unknown[]): string {
  return values.map(asText).find(Boolean) ?? "";
}
