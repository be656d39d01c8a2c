import { stripVTControlCharacters, styleText } from "node:util";
import { errorCode } from "@/node/files";

export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "cyan";
export type Part = string | readonly [Style, string];

const CONTROLS = /[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu;

/** Without escape sequences, and without the characters that move the cursor or reorder text. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(CONTROLS, "");
}

/** JSON.stringify leaves the 8-bit control characters as they are. */
export function escapeControls(json: string): string {
  return json.replace(CONTROLS, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

const [ERASE_BELOW, NO_WRAP, WRAP] = ["\x1b[J", "\x1b[?7l", "\x1b[?7h"];

/** Everything is printed through this, so that no text from an agent or a PRD can steer the terminal. */
export class Output {
  /** The reader has gone, as `head` does. */
  isClosed = false;
  /** Such as a full disk. */
  failure: Error | null = null;
  private footer: Part[][] = [];

  constructor(private readonly stream: NodeJS.WriteStream) {
    stream.on("error", (error) => {
      this.isClosed = true;
      if (errorCode(error) !== "EPIPE") this.failure = error;
    });
  }

  get isTerminal(): boolean {
    return Boolean(this.stream.isTTY) && process.env.TERM !== "dumb";
  }

  line(...parts: Part[]): void {
    this.lines([parts]);
  }

  lines(lines: Part[][]): void {
    this.draw(lines.map((parts) => `${this.render(parts)}\n`).join(""), this.footer);
  }

  json(value: unknown): void {
    this.bytes(`${escapeControls(JSON.stringify(value, null, 2))}\n`);
  }

  /** As they are: the caller vouches for them, or the person asked for them raw. */
  bytes(bytes: Uint8Array | string): void {
    this.stream.write(bytes);
  }

  /** Lines that stay below all others on a terminal, and are drawn anew with each call. */
  setFooter(lines: Part[][]): void {
    if (this.isTerminal) this.draw("", lines.slice(0, Math.max(1, (this.stream.rows || 24) - 2)));
  }

  /** Waits for a slow reader, so that memory stays bounded. */
  flushed(): Promise<unknown> {
    return new Promise((done) => this.stream.write("", done));
  }

  private draw(text: string, footer: Part[][]): void {
    // A wrapped line would take a second row, and the next drawing would start too low.
    const erase = this.footer.length > 0 ? `\r\x1b[${this.footer.length}A${ERASE_BELOW}` : "";
    const rows = footer.map((parts) => `${NO_WRAP}${this.render(parts).replaceAll("\n", " ")}${WRAP}\n`);
    this.footer = footer;
    this.stream.write(erase + text + rows.join(""));
  }

  private render(parts: Part[]): string {
    const hasColour = this.isTerminal && this.stream.hasColors();
    return parts
      .map((part) => {
        if (typeof part === "string") return plain(part);
        return hasColour ? styleText(part[0], plain(part[1]), { stream: this.stream }) : plain(part[1]);
      })
      .join("");
  }
}

export const stdout = new Output(process.stdout);
export const stderr = new Output(process.stderr);

/** With --json, stdout holds one object and nothing else. */
export function progressOutput({ json }: { json?: boolean }): Output {
  return json ? stderr : stdout;
}
