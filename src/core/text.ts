const encoder = new TextEncoder();
const decoder = new TextDecoder();

const isContinuation = (byte: number | undefined) => byte !== undefined && (byte & 0xc0) === 0x80;
const ELLIPSIS_BYTES = 3;

export function byteLength(text: string): number {
  return encoder.encode(text).length;
}

/** At most `maxBytes` of UTF-8, cut between characters. */
export function keepStart(text: string, maxBytes: number): string {
  const bytes = encoder.encode(text.slice(0, maxBytes + 1));
  if (bytes.length <= maxBytes) return text;
  let end = maxBytes - ELLIPSIS_BYTES;
  while (isContinuation(bytes[end])) end--;
  return `${decoder.decode(bytes.subarray(0, end))}…`;
}

export function keepEnd(text: string, maxBytes: number): string {
  const bytes = encoder.encode(text.slice(-maxBytes - 1));
  if (bytes.length <= maxBytes) return text;
  let start = bytes.length - maxBytes + ELLIPSIS_BYTES;
  while (isContinuation(bytes[start])) start++;
  return `…${decoder.decode(bytes.subarray(start))}`;
}

/** The first items that fit into `maxBytes`, one a line. */
export function takeWithin(items: readonly string[], maxBytes: number): string[] {
  let left = maxBytes;
  const end = items.findIndex((item) => {
    left -= byteLength(item) + 4;
    return left < 0;
  });
  return items.slice(0, end < 0 ? undefined : end);
}

export function unixLines(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** A file's text without what Windows and some editors add: a byte-order mark and carriage returns. */
export function cleanText(text: string): string {
  return unixLines(text.replace(/^\uFEFF/, ""));
}

export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ").trim();
}

/** "a, b, c and 4 more". */
export function listSome(items: readonly string[], most = 5): string {
  const shown = items.slice(0, most).join(", ");
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

/** Postgres stores neither NUL nor half a surrogate pair, and an agent may print both. */
export function storable(text: string): string {
  return text.replace(/\0|\p{Cs}/gu, "\uFFFD");
}

export function storableDeep<Value>(value: Value): Value {
  if (typeof value === "string") return storable(value) as Value;
  if (Array.isArray(value)) return value.map(storableDeep) as Value;
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [storable(key), storableDeep(item)])) as Value;
}
