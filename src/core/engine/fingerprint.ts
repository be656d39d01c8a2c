/** The same for two failures that differ only in times, paths and numbers. */
export function fingerprint(text: string): string {
  return text
    .split(/\s+/)
    .filter((word) => !/[/\\]/.test(word))
    .map((word) => word.replace(/\b[\da-f-]{7,}\b|\d[\d.,:]*(?:ms|s|m|h)?/gi, ""))
    .filter(Boolean)
    .join(" ");
}
