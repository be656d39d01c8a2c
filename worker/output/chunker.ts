export const NEWLINE = 10;

/** A longer line is cut. Half of MAX_CHUNK_BYTES and a little more, so that one of 1 MiB stays whole. */
const MAX_LINE_BYTES = 1536 * 1024;

export function countLines(bytes: Buffer): number {
  let count = bytes.at(-1) === NEWLINE ? 0 : 1;
  for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) count++;
  return count;
}

/** The last place at or before `limit` that does not cut a UTF-8 character in two. */
function characterBoundary(bytes: Buffer, limit: number): number {
  for (let at = limit - 1; at >= Math.max(0, limit - 3); at--) {
    const byte = bytes[at] ?? 0;
    if (byte < 0x80) break;
    if (byte >= 0xc0) return at + (byte >= 0xf0 ? 4 : byte >= 0xe0 ? 3 : 2) > limit ? at : limit;
  }
  return limit;
}

/** Cuts a stream into runs of whole lines, none longer than the limit. Together they are the stream, byte for byte. */
export class LineChunker {
  private partial: Buffer[] = [];
  private partialBytes = 0;

  constructor(private readonly maxBytes = MAX_LINE_BYTES) {}

  get hasPartialLine(): boolean {
    return this.partialBytes > 0;
  }

  push(piece: Buffer): Buffer[] {
    const chunks: Buffer[] = [];
    for (let rest = piece; rest.length > 0; ) {
      const fitting = rest.subarray(0, this.maxBytes - this.partialBytes);
      const lineEnd = fitting.lastIndexOf(NEWLINE) + 1;
      const taken = lineEnd > 0 ? fitting.subarray(0, lineEnd) : fitting;
      rest = rest.subarray(taken.length);
      this.partial.push(taken);
      this.partialBytes += taken.length;
      if (lineEnd > 0) chunks.push(...this.end());
      else if (this.partialBytes === this.maxBytes) chunks.push(...this.breakLine());
    }
    return chunks;
  }

  /** Gives out the unfinished line, but for half a character at its end. */
  breakLine(): Buffer[] {
    const [line] = this.end();
    if (!line) return [];
    const cut = characterBoundary(line, line.length);
    this.partialBytes = line.length - cut;
    if (this.partialBytes > 0) this.partial = [Buffer.from(line.subarray(cut))];
    return cut > 0 ? [line.subarray(0, cut)] : [];
  }

  end(): Buffer[] {
    const { partial } = this;
    this.partial = [];
    this.partialBytes = 0;
    return partial.length > 1 ? [Buffer.concat(partial)] : partial;
  }
}
