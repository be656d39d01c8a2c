import { PALETTES, type Palette, THEME_NAMES, type Theme } from "./palettes";

const COLOR_NAMES = Object.keys(PALETTES.dark) as (keyof Palette)[];

export function encodeTheme(theme: Theme): string {
  return typeof theme === "string" ? theme : COLOR_NAMES.map((name) => theme[name].slice(1)).join("-");
}

/** Lets nothing through but a known name or hex digits: the result is written into a style sheet. */
export function decodeTheme(cookie = ""): Theme {
  const colors = cookie.split("-");
  if (colors.length !== COLOR_NAMES.length || !colors.every((color) => /^[0-9a-f]{6}$/i.test(color))) {
    return THEME_NAMES.find((name) => name === cookie) ?? "system";
  }
  return { ...PALETTES.dark, ...Object.fromEntries(COLOR_NAMES.map((name, index) => [name, `#${colors[index]}`])) };
}
