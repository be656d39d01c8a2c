/** The last `maxChars` characters, without half of a pair, and without the NUL that a database refuses. */
export function lastChars(text: string, maxChars: number): string {
  return text
    .slice(-maxChars)
    .replace(/^[\udc00-\udfff]/, "")
    .replaceAll("\0", "");
}

/** The end of a stream, in bounded memory. */
export class Tail {
  private readonly pieces: Buffer[] = [];
  private bytes = 0;

  constructor(private readonly maxChars: number) {}

  push(piece: Buffer): void {
    if (piece.length === 0) return;
    this.pieces.push(piece);
    this.bytes += piece.length;
    // A character takes up to three bytes for each of its units.
    while (this.bytes - (this.pieces[0]?.length ?? 0) > 3 * this.maxChars) {
      this.bytes -= this.pieces.shift()?.length ?? 0;
    }
  }

  text(): string {
    return lastChars(Buffer.concat(this.pieces).toString(), this.maxChars);
  }
}
