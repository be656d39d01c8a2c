import Anser from "anser";
import { nearestColor, paletteColor } from "./nearest-color";
import type { Styled } from "./styled-text";

const COLORS: Record<string, string> = {
  "ansi-black": "text-ansi-black",
  "ansi-red": "text-ansi-red",
  "ansi-green": "text-ansi-green",
  "ansi-yellow": "text-ansi-yellow",
  "ansi-blue": "text-ansi-blue",
  "ansi-magenta": "text-ansi-magenta",
  "ansi-cyan": "text-ansi-cyan",
  "ansi-white": "text-ansi-white",
  "ansi-bright-black": "text-ansi-bright-black",
  "ansi-bright-red": "text-ansi-bright-red",
  "ansi-bright-green": "text-ansi-bright-green",
  "ansi-bright-yellow": "text-ansi-bright-yellow",
  "ansi-bright-blue": "text-ansi-bright-blue",
  "ansi-bright-magenta": "text-ansi-bright-magenta",
  "ansi-bright-cyan": "text-ansi-bright-cyan",
  "ansi-bright-white": "text-ansi-bright-white",
};
const DECORATIONS: Record<string, string> = {
  bold: "font-semibold",
  italic: "italic",
  underline: "underline",
  strikethrough: "line-through",
};

const ESCAPE = "\x1b";
const BELL = "\x07";
/** Titles and hyperlinks, and the choice of a character set. */
const NOT_STYLE = new RegExp(`${ESCAPE}(?:\\][^${BELL}${ESCAPE}]*(?:${BELL}|${ESCAPE}\\\\)|\\([A-Z])`, "g");
const STYLE = new RegExp(`${ESCAPE}\\[[\\d;]{0,64}m`, "g");
const RESET = /\[0*m/;
/** Some programs undo each style by itself and never reset. */
const MAX_OPEN_STYLES = 16;
const STYLE_LOOKBACK_CHARS = 4_000;
const PALETTE = "ansi-palette-";

/** What a terminal would show, in the theme's own colours. A background colours the text, which keeps it legible. */
export function styleAnsi(output: string, styles = ""): Styled[] {
  const text = styles + output.replace(NOT_STYLE, "").split("\n").map(lastRedraw).join("\n");
  if (!text.includes(ESCAPE)) return [{ text }];
  return Anser.ansiToJson(text, { use_classes: true, remove_empty: true }).map((part) => {
    const { content, decorations } = part;
    const color =
      classOf(part.bg, part.bg_truecolor) ??
      classOf(part.fg, part.fg_truecolor) ??
      (decorations.includes("dim") ? "text-muted-foreground" : "");
    return { text: content, className: [color, ...decorations.flatMap((name) => DECORATIONS[name] ?? [])].join(" ") };
  });
}

function classOf(name: string | null, rgb: string): string | undefined {
  if (name === "ansi-truecolor") return COLORS[nearestColor(rgb.split(",").map(Number))];
  if (name?.startsWith(PALETTE)) return COLORS[nearestColor(paletteColor(Number(name.slice(PALETTE.length))))];
  return COLORS[name ?? ""];
}

/** The codes that are still in force after `line`, given those that were before it. */
export function stylesAfter(before: string, line: string): string {
  const codes = (before + line.slice(-STYLE_LOOKBACK_CHARS)).match(STYLE) ?? [];
  const open = codes.slice(codes.findLastIndex((code) => RESET.test(code)) + 1);
  return open.slice(-MAX_OPEN_STYLES).join("");
}

/** A progress bar draws over its line again and again. */
function lastRedraw(line: string): string {
  return line.split("\r").findLast(Boolean) ?? "";
}
