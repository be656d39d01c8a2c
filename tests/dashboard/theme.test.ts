import { getContrast } from "color2k";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decodeTheme, encodeTheme } from "@/lib/theme/cookie";
import { parseCustomTheme } from "@/lib/theme/custom";
import { PALETTES, THEME_NAMES } from "@/lib/theme/palettes";
import { surfaceTokens, textTokens, themeCss } from "@/lib/theme/tokens";

function worstContrast(palette) {
  const surfaces = Object.values(surfaceTokens(palette));
  return Math.min(
    ...Object.values(textTokens(palette)).flatMap((ink) => surfaces.map((each) => getContrast(ink, each))),
  );
}

function greyish(min, max) {
  const channel = fc.integer({ min, max }).map((value) => value.toString(16).padStart(2, "0"));
  return fc.tuple(channel, channel, channel).map((channels) => `#${channels.join("")}`);
}

test.each(Object.entries(PALETTES))("all text of the %s theme can be read on every surface", (_name, palette) => {
  expect(worstContrast(palette)).toBeGreaterThanOrEqual(4.5);
});

describe("a custom theme", () => {
  const file = '{\n"bg": { "primary": "#102" },\n"accent": { "primary": "#FFAA00" }, "name": "Mine"\n}';

  test("keeps the colours that it names, also with a BOM and CRLF", () => {
    expect(parseCustomTheme(file)).toMatchObject({ page: "#110022", primary: "#FFAA00", red: PALETTES.dark.red });
    expect(parseCustomTheme(`\uFEFF${file.replaceAll("\n", "\r\n")}`)).toEqual(parseCustomTheme(file));
  });

  test("gets the light theme's colours where its page is light", () => {
    expect(parseCustomTheme('{ "bg": { "primary": "#fffff0" } }').text).toBe(PALETTES.light.text);
  });

  test("is legible whatever its text colours are, and survives the cookie", () => {
    const any = greyish(0, 255);
    const json = fc.record({
      bg: fc.record({ primary: fc.oneof(greyish(0, 60), greyish(200, 255)) }),
      fg: fc.record({ primary: any, muted: any }),
      status: fc.record({ success: any, error: any }),
    });
    const holds = fc.property(json, (theme) => {
      const palette = parseCustomTheme(JSON.stringify(theme));
      expect(worstContrast(palette)).toBeGreaterThanOrEqual(4.5);
      expect(decodeTheme(encodeTheme(palette))).toEqual(palette);
    });
    fc.assert(holds, { seed: 1, numRuns: 40 });
  });

  test.each([
    ['{ "bg": ', /not valid JSON/],
    ["[]", /A theme is an object with any of bg, fg/],
    ['{ "background": "#000" }', /A theme is an object with any of bg, fg/],
    ['{ "bg": "#000" }', /^bg: Use an object with any of primary, secondary/],
    ['{ "bg": { "primry": "#000" } }', /^bg.*any of primary, secondary/],
    ['{ "fg": { "muted": "red;}" } }', /^fg\.muted: Use a colour such as/],
    ['{ "bg": { "primary": "#000", "secondary": "#fff" } }', /all dark, or all light/],
  ])("is refused with the cause: %s", (text, message) => {
    expect(() => parseCustomTheme(text)).toThrow(message);
  });
});

test("the cookie names a theme, or is ignored", () => {
  expect(THEME_NAMES.map((name) => decodeTheme(encodeTheme(name)))).toEqual(THEME_NAMES);
  const tampered = encodeTheme(PALETTES.light).replace("ffffff", "}</style>");
  expect([undefined, "constructor", tampered].map(decodeTheme)).toEqual(["system", "system", "system"]);
});

test("only the system theme follows the device", () => {
  expect(THEME_NAMES.filter((name) => themeCss(name).includes("prefers-color-scheme"))).toEqual(["system"]);
});
