const MARKER = /^(<{7}|>{7}|\|{7})( |\r?$)/;
/** The conflict-marker-size attribute makes markers longer. */
const MARKER_IN_CONFLICT = /^(={7}\r?$|(<{8,}|>{8,}) )/;

/**
 * The files to which a patch adds conflict markers.
 * A line of equals signs is also a heading's underline, so it counts only in a file that was in conflict.
 */
export function filesWithMarkers(addedLines: Map<string, string[]>, conflicted: string[]): string[] {
  return [...addedLines]
    .filter(([path, lines]) =>
      lines.some((line) => MARKER.test(line) || (MARKER_IN_CONFLICT.test(line) && conflicted.includes(path))),
    )
    .map(([path]) => path);
}
