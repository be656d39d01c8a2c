import { mix as blend, getContrast, toHex } from "color2k";

/** WCAG asks for 4.5 to 1. The rest is room for a browser's rounding of translucent tints. */
const TEXT_CONTRAST = 4.6;

/** `from`, moved by `share` (0 to 1) towards `to`. */
export function mix(from: string, to: string, share: number): string {
  return toHex(blend(from, to, share));
}

export function isDark(hex: string): boolean {
  return getContrast(hex, "#ffffff") > getContrast(hex, "#000000");
}

/** The nearest shade of `color` that can be read on `page` and on each of `surfaces`. */
export function readable(color: string, page: string, surfaces: string[] = []): string {
  const extreme = isDark(page) ? "#ffffff" : "#000000";
  for (let percent = 0; percent < 100; percent += 2) {
    const shade = mix(color, extreme, percent / 100);
    if ([page, ...surfaces].every((surface) => getContrast(shade, surface) >= TEXT_CONTRAST)) return shade;
  }
  return extreme;
}
