const CUBE_LEVELS = [0, 95, 135, 175, 215, 255];
/** By the channels that are strong, as a terminal numbers them: red counts 1, green 2 and blue 4. */
const NAMES = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];
const MIN_COLORFULNESS = 40;

/** Red, green and blue of one of the 256 colours, from the 17th on. */
export function paletteColor(index: number): number[] {
  if (index >= 232) return Array(3).fill(8 + 10 * (index - 232));
  return [36, 6, 1].map((step) => CUBE_LEVELS[Math.floor((index - 16) / step) % 6] ?? 0);
}

/** The terminal colour of the closest hue. The exact one was chosen for some other background, and may be illegible. */
export function nearestColor(rgb: number[]): string {
  const [weakest, strongest] = [Math.min(...rgb), Math.max(...rgb)];
  if (strongest - weakest < MIN_COLORFULNESS) return strongest < 170 ? "ansi-black" : "ansi-white";
  const middle = (weakest + strongest) / 2;
  return `ansi-${NAMES[rgb.reduce((sum, value, channel) => sum + (value > middle ? 2 ** channel : 0), 0)]}`;
}
