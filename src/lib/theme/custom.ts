import { getContrast } from "color2k";
import { z } from "zod";
import { messageOf, UserError } from "@/core/errors";
import { isDark, mix } from "./color";
import { PALETTES, type Palette } from "./palettes";
import { surfaceTokens, textTokens } from "./tokens";

const COLOR_ADVICE = 'Use a colour such as "#1a1b26"';
const colorSchema = z
  .string(COLOR_ADVICE)
  .regex(/^#([0-9a-f]{3}){1,2}$/i, COLOR_ADVICE)
  .transform((hex) => (hex.length === 4 ? hex.replace(/\w/g, "$&$&") : hex));

function group<Name extends string>(...names: [Name, ...Name[]]) {
  return z.partialRecord(z.enum(names), colorSchema, `Use an object with any of ${names.join(", ")}`).optional();
}

/** The theme file of ralph-tui. Every part may be left out. */
const groups = {
  bg: group("primary", "secondary", "tertiary", "highlight"),
  fg: group("primary", "secondary", "muted", "dim"),
  status: group("success", "warning", "error", "info"),
  task: group("done", "active", "actionable", "pending", "blocked", "error", "closed"),
  accent: group("primary", "secondary", "tertiary"),
  border: group("normal", "active", "muted"),
};
const GROUP_ADVICE = `A theme is an object with any of ${Object.keys(groups).join(", ")}`;
const themeSchema = z.object(groups, GROUP_ADVICE).refine((theme) => Object.keys(theme).length > 0, GROUP_ADVICE);

function readJson(text: string): unknown {
  try {
    return JSON.parse(text.trim());
  } catch (error) {
    throw new UserError("bad_input", `This is not valid JSON: ${messageOf(error)}`);
  }
}

function isLegible(palette: Palette): boolean {
  const surfaces = Object.values(surfaceTokens(palette));
  return Object.values(textTokens(palette)).every((ink) =>
    surfaces.every((surface) => getContrast(ink, surface) >= 4.5),
  );
}

export function parseCustomTheme(text: string): Palette {
  const parsed = themeSchema.safeParse(readJson(text));
  if (!parsed.success) {
    const problems = parsed.error.issues.map(({ path, message }) =>
      [path.join("."), message].filter(Boolean).join(": "),
    );
    throw new UserError("bad_input", problems.slice(0, 5).join("\n"));
  }
  const { bg, fg, status, task, accent, border } = parsed.data;
  const page = bg?.primary ?? PALETTES.dark.page;
  const base = isDark(page) ? PALETTES.dark : PALETTES.light;
  const ink = fg?.primary ?? base.text;
  const sidebar = bg?.secondary ?? mix(page, base.text, 0.03);
  const palette = {
    page,
    sidebar,
    card: mix(page, sidebar, 0.5),
    fill: bg?.tertiary ?? bg?.highlight ?? mix(page, base.text, 0.07),
    border: border?.muted ?? border?.normal ?? mix(page, base.text, 0.14),
    text: ink,
    mutedText: fg?.muted ?? fg?.secondary ?? mix(ink, page, 0.35),
    primary: accent?.primary ?? border?.active ?? ink,
    green: status?.success ?? task?.done ?? base.green,
    blue: status?.info ?? task?.active ?? base.blue,
    yellow: status?.warning ?? base.yellow,
    red: status?.error ?? task?.error ?? base.red,
    magenta: accent?.secondary ?? base.magenta,
    cyan: accent?.tertiary ?? base.cyan,
  };
  if (isLegible(palette)) return palette;
  throw new UserError("bad_input", "bg: No text could be read on all of these. Make them all dark, or all light.");
}
