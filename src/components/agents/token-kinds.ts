export const TOKEN_KINDS = [
  ["fresh", "Fresh"],
  ["cacheRead", "Cache read"],
  ["cacheWrite", "Cache write"],
  ["output", "Output"],
] as const;
