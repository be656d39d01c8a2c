/** A shorter value would also match ordinary output. */
export const MIN_SECRET_CHARS = 8;
export const REDACTED = "[redacted]";

const MASK = Buffer.from(REDACTED);

const jsonEscaped = (text: string) => JSON.stringify(text).slice(1, -1);
const unicodeEscaped = (char: string) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** As the common JSON writers spell it, also inside a second JSON string. */
function inJson(secret: string): string[] {
  const json = jsonEscaped(secret);
  const ascii = json.replace(/[\u007f-\uffff]/g, unicodeEscaped);
  const once = [json, ascii, ascii.replaceAll("/", "\\/"), json.replace(/[<>&]/g, unicodeEscaped)];
  return [...once, ...once.map(jsonEscaped)];
}

function inUrl(bytes: Buffer): string[] {
  const text = bytes.toString();
  const escaped = encodeURIComponent(text);
  return [escaped, escaped.replaceAll("%2F", "/"), new URLSearchParams({ "": text }).toString().slice(1)];
}

/**
 * Inside a longer text, such as "user:password", it starts at one of three places in a group of three bytes.
 * The characters at its edges depend on its neighbours too, and are left out.
 */
function inBase64(bytes: Buffer): string[] {
  const placed = [0, 1, 2].map((shift) =>
    Buffer.concat([Buffer.alloc(shift), bytes])
      .toString("base64")
      .slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + bytes.length) * 4) / 3)),
  );
  // The `base64` program breaks its lines.
  const lines = placed[0]?.match(/.{16,76}/g) ?? [];
  return [...placed, ...lines, ...placed.map((text) => text.replaceAll("+", "-").replaceAll("/", "_"))];
}

function spellings(secret: string): string[] {
  const bytes = Buffer.from(secret);
  return [secret, ...inJson(secret), ...inUrl(bytes), ...inBase64(bytes), bytes.toString("hex")];
}

/** The byte sequences that give one of these secrets away. */
export function needlesOf(secrets: readonly string[]): Buffer[] {
  const usable = secrets.flatMap((secret) => [secret, secret.trim()]).filter((s) => s.length >= MIN_SECRET_CHARS);
  return [...new Set(usable.flatMap(spellings))].map((spelling) => Buffer.from(spelling));
}

/** Masks secrets in a stream of bytes. The result does not depend on where the stream was cut. */
export class Redactor {
  private readonly needles: Buffer[];
  /** The stream's end, kept back because a secret may start there. */
  private held: Buffer = Buffer.alloc(0);
  /** How much of `held` lies under a mask that is already out. */
  private maskedBytes = 0;

  constructor(secrets: readonly string[]) {
    this.needles = needlesOf(secrets);
  }

  push(piece: Buffer): Buffer {
    const bytes = this.held.length > 0 ? Buffer.concat([this.held, piece]) : piece;
    return this.release(bytes, Math.min(bytes.length, ...this.needles.map((needle) => cutOffAt(bytes, needle))));
  }

  end(): Buffer {
    return this.release(this.held, this.held.length);
  }

  private release(bytes: Buffer, limit: number): Buffer {
    const matches: { start: number; end: number }[] = [];
    for (const needle of this.needles) {
      for (let at = bytes.indexOf(needle); at >= 0 && at < limit; at = bytes.indexOf(needle, at + 1)) {
        matches.push({ start: at, end: at + needle.length });
      }
    }
    const parts: Buffer[] = [];
    let cursor = this.maskedBytes;
    for (const { start, end } of matches.sort((a, b) => a.start - b.start)) {
      if (start >= cursor) parts.push(bytes.subarray(cursor, start), MASK);
      cursor = Math.max(cursor, end);
    }
    const rest = bytes.subarray(cursor, limit);
    this.held = Buffer.from(bytes.subarray(limit));
    this.maskedBytes = Math.max(0, cursor - limit);
    return parts.length > 0 ? Buffer.concat([...parts, rest]) : rest;
  }
}

/** Where the longest unfinished start of `needle` begins at the end of `bytes`; else their length. */
function cutOffAt(bytes: Buffer, needle: Buffer): number {
  for (let at = Math.max(0, bytes.length - needle.length + 1); at < bytes.length; at++) {
    if (bytes[at] === needle[0] && needle.compare(bytes, at, bytes.length, 0, bytes.length - at) === 0) return at;
  }
  return bytes.length;
}

export function redactText(text: string, secrets: readonly string[]): string {
  const redactor = new Redactor(secrets);
  return Buffer.concat([redactor.push(Buffer.from(text)), redactor.end()]).toString();
}
