import { stringify } from "csv-stringify";
import type { AuditEntryView } from "@/protocol/audit";

const COLUMNS = [
  ...(["id", "at", "actorKind", "actorId", "actorName", "tokenName", "address", "action", "summary"] as const),
  ...(["projectId", "projectName", "runId", "storyKey", "data"] as const),
] satisfies (keyof AuditEntryView)[];

/** A formula behind blanks, or what would turn into a number or a date, as the story 1.10 and the run 12e345678901 do. */
const MISREAD = /^\s+[=+\-@]|^(?=.*\d)[\d\s.,:/e%$+-]+$/i;
const AS_THEY_ARE: unknown[] = ["id", "address"];

/** With a byte-order mark, without which Excel does not read UTF-8. */
export function auditCsv() {
  return stringify({
    columns: COLUMNS,
    header: true,
    bom: true,
    quoted: true,
    record_delimiter: "windows",
    escape_formulas: true,
    cast: { string: (text, { column }) => (MISREAD.test(text) && !AS_THEY_ARE.includes(column) ? `'${text}` : text) },
  });
}
