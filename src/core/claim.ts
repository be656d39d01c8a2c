export const COMPLETION_MARKER = "<promise>COMPLETE</promise>";

const CONTEXT_CHARS = 80;
const MIN_ECHO_CHARS = 20;

/**
 * Reads a final message piece by piece, in constant memory. The marker is a claim of done when it closes the message
 * or stands alone on a line, unless it comes with the very words that lead up to it in the prompt.
 */
export class ClaimDetector {
  /** The start of a marker, cut off by the end of a piece. */
  private held = "";
  private recent = "";
  private lineIsBlank = true;
  /** A marker that only white space has followed so far. */
  private open: { startsLine: boolean } | null = null;
  private stoodAlone = false;

  constructor(private readonly prompt = "") {}

  /** Whether the message would be a claim if it ended here. */
  get isClaim(): boolean {
    return this.stoodAlone || this.isClosing;
  }

  /** Whether a marker is the last thing in it so far. */
  get isClosing(): boolean {
    return this.open !== null && this.held === "";
  }

  push(piece: string): void {
    const parts = (this.held + piece).split(COMPLETION_MARKER);
    const rest = parts.pop() ?? "";
    for (const part of parts) {
      this.readText(part);
      this.readMarker();
    }
    let heldChars = Math.min(rest.length, COMPLETION_MARKER.length - 1);
    while (!rest.endsWith(COMPLETION_MARKER.slice(0, heldChars))) heldChars--;
    this.held = COMPLETION_MARKER.slice(0, heldChars);
    this.readText(rest.slice(0, rest.length - heldChars));
  }

  private readMarker(): void {
    const isEcho = this.recent.trim().length >= MIN_ECHO_CHARS && this.prompt.includes(this.recent + COMPLETION_MARKER);
    const startsLine = this.lineIsBlank;
    this.readText(COMPLETION_MARKER);
    this.open = isEcho ? null : { startsLine };
  }

  private readText(text: string): void {
    if (this.open) {
      const space = text.slice(0, text.length - text.trimStart().length);
      if (this.open.startsLine && space.includes("\n")) this.stoodAlone = true;
      if (space.length < text.length) this.open = null;
    }
    const newline = text.lastIndexOf("\n");
    this.lineIsBlank = (newline >= 0 || this.lineIsBlank) && text.slice(newline + 1).trim() === "";
    this.recent = (this.recent + text.slice(-CONTEXT_CHARS)).slice(-CONTEXT_CHARS);
  }
}

export function isClaim(finalMessage: string, prompt = ""): boolean {
  const detector = new ClaimDetector(prompt);
  detector.push(finalMessage);
  return detector.isClaim;
}
