/**
 * The files to which a patch adds conflict markers.
 * A line of equals signs is also a heading's underline, so it counts only in a file that was in conflict.
 */
export function filesWithMarkers(addedLines: Map<string, string[]>, conflicted: string[]): string[] {
  return [...addedLines]
    .filter(([path, lines]) =>
      lines.some(
        (line) => /^(<{7}|>{7}|\|{7})( |\r?$)/.test(line) || (/^={7}\r?$/.test(line) && conflicted.includes(path)),
      ),
    )
    .map(([path]) => path);
}
