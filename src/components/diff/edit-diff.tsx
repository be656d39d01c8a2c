import { structuredPatch } from "diff";
import { useMemo, useState } from "react";
import { pluralise } from "@/core/format";
import { HunkView } from "./hunk-view";

const FIRST_LINES = 14;
const MORE_LINES = 1_000;
const MAX_EDIT_LINES = 500;

function diffLines(before: string, after: string): string[] {
  const options = { context: Number.POSITIVE_INFINITY, maxEditLength: MAX_EDIT_LINES, stripTrailingCr: true };
  const [old, next] = [before, after].map((text) => (text && !text.endsWith("\n") ? `${text}\n` : text));
  const patch = structuredPatch("", "", old ?? "", next ?? "", "", "", options);
  if (patch) return patch.hunks.flatMap((hunk) => hunk.lines);
  const signed = (sign: string, text = "") =>
    text
      .split("\n")
      .slice(0, -1)
      .map((line) => sign + line);
  return [...signed("-", old), ...signed("+", next)];
}

/** What a tool call wrote. The call does not say where in the file, so there are no line numbers. */
export default function EditDiff({ path, before, after }: { path: string; before: string; after: string }) {
  const [limit, setLimit] = useState(FIRST_LINES);
  const lines = useMemo(() => diffLines(before, after), [before, after]);
  const hunk = useMemo(() => ({ oldStart: 1, newStart: 1, lines: lines.slice(0, limit) }), [lines, limit]);
  if (lines.length === 0) return null;
  return (
    <div className="overflow-hidden rounded-md border">
      <HunkView hunk={hunk} path={path} />
      {lines.length > limit && (
        <button
          type="button"
          className="w-full border-t px-5 py-1 text-left text-muted-foreground text-xs -outline-offset-2 hover:text-foreground"
          onClick={() => setLimit(limit + MORE_LINES)}
        >
          {pluralise(lines.length - limit, "more line")}
        </button>
      )}
    </div>
  );
}
