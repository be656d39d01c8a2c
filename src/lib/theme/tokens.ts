import { isDark, mix, readable } from "./color";
import { PALETTES, type Palette, type Theme } from "./palettes";

/** A colour stays readable on a tint of itself up to this strength, as in `bg-status-danger/10`. */
const TINT = 0.12;

function plainSurfaces({ page, card, sidebar, fill }: Palette) {
  return { background: page, card, sidebar, muted: fill };
}

export function surfaceTokens(palette: Palette) {
  const { page, green, red } = palette;
  return {
    ...plainSurfaces(palette),
    "diff-add": mix(page, green, TINT),
    "diff-remove": mix(page, red, TINT),
  };
}

/** Each is shaded until it can be read on every surface, so no theme can have illegible text. */
export function textTokens(palette: Palette): Record<string, string> {
  const surfaces = Object.values(surfaceTokens(palette));
  const ink = (color: string) => readable(color, palette.page, surfaces);
  const status = (color: string) =>
    readable(color, palette.page, [
      ...surfaces,
      ...Object.values(plainSurfaces(palette)).map((surface) => mix(surface, ink(color), TINT)),
    ]);
  const { text, mutedText, red, green, yellow, blue, magenta, cyan } = palette;
  const ansi = Object.entries({ black: mutedText, red, green, yellow, blue, magenta, cyan, white: text });
  return {
    foreground: ink(text),
    "muted-foreground": ink(mutedText),
    primary: ink(palette.primary),
    "status-success": status(green),
    "status-running": status(blue),
    "status-attention": status(yellow),
    "status-danger": status(red),
    "status-muted": status(mutedText),
    ...Object.fromEntries(ansi.map(([name, color]) => [`ansi-${name}`, ink(color)])),
    ...Object.fromEntries(ansi.map(([name, color]) => [`ansi-bright-${name}`, ink(mix(color, text, 0.2))])),
  };
}

function paletteCss(palette: Palette): string {
  const tokens = {
    ...surfaceTokens(palette),
    ...textTokens(palette),
    // For bars and icons, which need less contrast than text, and would look muddy with as much.
    "vivid-success": palette.green,
    "vivid-running": palette.blue,
    "vivid-attention": palette.yellow,
    "vivid-danger": palette.red,
    border: palette.border,
    input: mix(palette.border, palette.text, 0.1),
  };
  const declarations = Object.entries(tokens).map(([name, color]) => `--${name}:${color}`);
  return `:root{color-scheme:${isDark(palette.page) ? "dark" : "light"};${declarations.join(";")}}`;
}

/** What a theme shows on a device that prefers light, and on one that prefers dark. */
export function palettesOf(theme: Theme): { light: Palette; dark: Palette } {
  if (theme === "system") return PALETTES;
  const palette = typeof theme === "string" ? PALETTES[theme] : theme;
  return { light: palette, dark: palette };
}

export function themeCss(theme: Theme): string {
  const { light, dark } = palettesOf(theme);
  return paletteCss(light) + (light === dark ? "" : `@media (prefers-color-scheme:dark){${paletteCss(dark)}}`);
}
