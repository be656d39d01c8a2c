/** A comment that opens a line and is never closed hides all that follows. */
const UNCLOSED = /^ {0,3}<!--/m;

/** Nobody sees an HTML comment on the forge's page, so the agent does not get it either. */
export function visibleText(body: string): string {
  const parts: string[] = [];
  let from = 0;
  for (let start = body.indexOf("<!--"); start >= 0; start = body.indexOf("<!--", from)) {
    const end = body.indexOf("-->", start + 2);
    if (end < 0) break;
    parts.push(body.slice(from, start));
    from = end + 3;
  }
  const rest = body.slice(from);
  const unclosed = rest.search(UNCLOSED);
  return parts.join("") + (unclosed < 0 ? rest : rest.slice(0, unclosed));
}
