import type { Hunk } from "@/server/diff/get-file";

export interface DiffLine {
  kind: "added" | "removed" | "context";
  text: string;
  oldNumber: number | null;
  newNumber: number | null;
  /** Such as "No newline at end of file". */
  remark?: string;
}

export function numberLines(hunk: Hunk): DiffLine[] {
  let { oldStart, newStart } = hunk;
  const lines: DiffLine[] = [];
  for (const line of hunk.lines) {
    const text = line.slice(1);
    if (line[0] === "+") lines.push({ kind: "added", text, oldNumber: null, newNumber: newStart++ });
    else if (line[0] === "-") lines.push({ kind: "removed", text, oldNumber: oldStart++, newNumber: null });
    else if (line[0] === "\\") Object.assign(lines.at(-1) ?? {}, { remark: text.trim() });
    else lines.push({ kind: "context", text, oldNumber: oldStart++, newNumber: newStart++ });
  }
  return lines;
}
