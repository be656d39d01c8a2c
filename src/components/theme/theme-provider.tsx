"use client";

import { createContext, type ReactNode, use, useMemo, useState } from "react";
import { encodeTheme } from "@/lib/theme/cookie";
import { THEME_COOKIE, type Theme } from "@/lib/theme/palettes";
import { palettesOf, themeCss } from "@/lib/theme/tokens";

const YEAR_SECONDS = 365 * 24 * 3600;

const ThemeContext = createContext({ theme: "system" as Theme, setTheme: (_theme: Theme) => {} });

export function useTheme() {
  return use(ThemeContext);
}

export function ThemeProvider({ initial, children }: { initial: Theme; children: ReactNode }) {
  const [theme, showTheme] = useState(initial);
  const value = useMemo(() => {
    function setTheme(next: Theme) {
      // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain HTTP
      document.cookie = `${THEME_COOKIE}=${encodeTheme(next)}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
      showTheme(next);
    }
    return { theme, setTheme };
  }, [theme]);
  const { light, dark } = palettesOf(theme);

  return (
    <ThemeContext value={value}>
      <style>{themeCss(theme)}</style>
      <meta name="theme-color" media="(prefers-color-scheme: light)" content={light.page} />
      <meta name="theme-color" media="(prefers-color-scheme: dark)" content={dark.page} />
      {children}
    </ThemeContext>
  );
}
