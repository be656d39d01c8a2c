/** WCAG asks for 4.5 to 1. The rest is room for a browser's rounding of translucent tints. */
const TEXT_CONTRAST = 4.6;

function channels(hex: string): number[] {
  return [1, 3, 5].map((start) => Number.parseInt(hex.slice(start, start + 2), 16));
}

/** `from`, moved by `share` (0 to 1) towards `to`. */
export function mix(from: string, to: string, share: number): string {
  const target = channels(to);
  const mixed = channels(from).map((value, index) => Math.round(value + ((target[index] ?? 0) - value) * share));
  return `#${mixed.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

function luminance(hex: string): number {
  const [red = 0, green = 0, blue = 0] = channels(hex)
    .map((value) => value / 255)
    .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

export function contrast(first: string, second: string): number {
  const [one, other] = [luminance(first) + 0.05, luminance(second) + 0.05];
  return Math.max(one / other, other / one);
}

export function isDark(hex: string): boolean {
  return contrast(hex, "#ffffff") > contrast(hex, "#000000");
}

/** The nearest shade of `color` that can be read on `page` and on each of `surfaces`. */
export function readable(color: string, page: string, surfaces: string[] = []): string {
  const extreme = isDark(page) ? "#ffffff" : "#000000";
  for (let percent = 0; percent < 100; percent += 2) {
    const shade = mix(color, extreme, percent / 100);
    if ([page, ...surfaces].every((surface) => contrast(shade, surface) >= TEXT_CONTRAST)) return shade;
  }
  return extreme;
}
