import { formatDuration, parseDuration } from "@/core/format";
import { splitList } from "@/lib/form";

/** How a value is written in a text box. `read` gives undefined for text that is no such value. */
export interface TextFormat {
  write(value: unknown): string;
  read(text: string): unknown;
  advice?: string;
  inputMode?: "decimal";
  isCode?: boolean;
}

export const DURATION = {
  write: (ms) => formatDuration(Number(ms)),
  read: (text) => parseDuration(text) ?? undefined,
  advice: "Use a duration such as 90s, 30m or 1h 30m",
} satisfies TextFormat;
export const WORD: TextFormat = { write: String, read: (text) => text };
export const CODE: TextFormat = { ...WORD, isCode: true };
export const NUMBER: TextFormat = {
  write: String,
  read: (text) => (/^\d*\.?\d+$/.test(text) ? Number(text) : undefined),
  advice: "Use a number such as 5",
  inputMode: "decimal",
};
export const LINES: TextFormat = {
  write: (list) => [list].flat().join("\n"),
  read: (text) => splitList(text, "\n"),
  isCode: true,
};
