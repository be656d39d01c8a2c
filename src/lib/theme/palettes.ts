/** The few colours from which all tokens of a theme are worked out. */
export interface Palette {
  page: string;
  /** Cards, menus and dialogs. */
  card: string;
  sidebar: string;
  /** Hovered and selected rows, code. */
  fill: string;
  border: string;
  text: string;
  mutedText: string;
  primary: string;
  green: string;
  blue: string;
  yellow: string;
  red: string;
  magenta: string;
  cyan: string;
}

export const PALETTES = {
  light: {
    page: "#ffffff",
    card: "#ffffff",
    sidebar: "#fafafa",
    fill: "#f4f4f5",
    border: "#e6e6e9",
    text: "#18181b",
    mutedText: "#686872",
    primary: "#18181b",
    green: "#16a05a",
    blue: "#2f6feb",
    yellow: "#dd7400",
    red: "#e5383b",
    magenta: "#9333ea",
    cyan: "#0891b2",
  },
  dark: {
    page: "#0e0f11",
    card: "#141518",
    sidebar: "#09090b",
    fill: "#1d1e22",
    border: "#26272c",
    text: "#ececef",
    mutedText: "#9596a0",
    primary: "#ececef",
    green: "#43c783",
    blue: "#62a0ff",
    yellow: "#f0b04a",
    red: "#f87171",
    magenta: "#c49bfa",
    cyan: "#4fcbe0",
  },
  bright: {
    page: "#170b2b",
    card: "#201139",
    sidebar: "#110721",
    fill: "#2e1b50",
    border: "#412a6e",
    text: "#ffffff",
    mutedText: "#b3a9d9",
    primary: "#22d3ff",
    green: "#1ff59a",
    blue: "#22d3ff",
    yellow: "#ffd21f",
    red: "#ff4d7d",
    magenta: "#ff4fd8",
    cyan: "#5ffbf1",
  },
  catppuccin: {
    page: "#1e1e2e",
    card: "#232334",
    sidebar: "#181825",
    fill: "#2c2d40",
    border: "#363849",
    text: "#cdd6f4",
    mutedText: "#a6adc8",
    primary: "#cba6f7",
    green: "#a6e3a1",
    blue: "#89b4fa",
    yellow: "#f9e2af",
    red: "#f38ba8",
    magenta: "#cba6f7",
    cyan: "#94e2d5",
  },
  dracula: {
    page: "#282a36",
    card: "#2d2f3d",
    sidebar: "#21222c",
    fill: "#373a4a",
    border: "#44475a",
    text: "#f8f8f2",
    mutedText: "#a4aed0",
    primary: "#bd93f9",
    green: "#50fa7b",
    blue: "#8be9fd",
    yellow: "#ffb86c",
    red: "#ff5555",
    magenta: "#ff79c6",
    cyan: "#8be9fd",
  },
  "high-contrast": {
    page: "#000000",
    card: "#000000",
    sidebar: "#000000",
    fill: "#1f1f1f",
    border: "#8c8c8c",
    text: "#ffffff",
    mutedText: "#c8c8c8",
    primary: "#ffffff",
    green: "#4dff88",
    blue: "#7cc7ff",
    yellow: "#ffe14d",
    red: "#ff9494",
    magenta: "#ffa3ff",
    cyan: "#5cffff",
  },
  "solarized-light": {
    page: "#fdf6e3",
    card: "#fffaec",
    sidebar: "#f6efdb",
    fill: "#eee8d5",
    border: "#e0d9c3",
    text: "#073642",
    mutedText: "#586e75",
    primary: "#073642",
    green: "#859900",
    blue: "#268bd2",
    yellow: "#b58900",
    red: "#dc322f",
    magenta: "#d33682",
    cyan: "#2aa198",
  },
} satisfies Record<string, Palette>;

export const THEME_LABELS = {
  system: "System",
  light: "Light",
  dark: "Dark",
  bright: "Bright",
  catppuccin: "Catppuccin",
  dracula: "Dracula",
  "high-contrast": "High contrast",
  "solarized-light": "Solarized light",
} satisfies Record<keyof typeof PALETTES | "system", string>;

export type ThemeName = keyof typeof THEME_LABELS;
export const THEME_NAMES = Object.keys(THEME_LABELS) as ThemeName[];

/** A built-in theme, or a person's own colours. */
export type Theme = ThemeName | Palette;

/** The choice is a cookie, so that the server's first bytes already have the right colours. */
export const THEME_COOKIE = "ralph-fleet-theme";
