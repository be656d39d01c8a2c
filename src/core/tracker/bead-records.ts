import { z } from "zod";
import { UserError } from "../errors";

export const BEADS_FILE = ".beads/issues.jsonl";
/** The assignee of a claimed bead. */
export const BEADS_ACTOR = "ralph-fleet";

const text = z
  .string()
  .nullish()
  .transform((value) => value ?? "");
const listOf = <Item extends z.ZodType>(item: Item) =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);

/** A list has the links themselves, and `show` has the beads at their other end. */
const linkSchema = z.union([
  z.object({ depends_on_id: z.string(), type: text }).transform(({ depends_on_id: id, type }) => ({ id, type })),
  z.object({ id: z.string(), dependency_type: text }).transform(({ id, dependency_type: type }) => ({ id, type })),
]);

const beadSchema = z.object({
  // It becomes a program's argument, so it must not read as an option.
  id: z.string().regex(/^[^\s-]\S*$/),
  title: z.string(),
  status: text,
  priority: z.number().int().min(0).max(1_000).catch(2),
  issue_type: text,
  description: text,
  design: text,
  acceptance_criteria: text,
  notes: text,
  assignee: text,
  external_ref: text,
  created_at: text,
  parent: text,
  is_template: z.boolean().nullish(),
  ephemeral: z.boolean().nullish(),
  labels: listOf(z.string()),
  dependencies: listOf(linkSchema),
  dependency_count: z.number().nullish(),
});
export type Bead = z.output<typeof beadSchema>;

function parseJson(json: string, where: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    throw new UserError("bad_input", `${where} is not JSON.`);
  }
}

/** An export also holds records that are no beads, such as memories. */
function toBeads(record: unknown, where: string): Bead[] {
  const type = z.object({ _type: z.string() }).safeParse(record).data?._type ?? "issue";
  if (type !== "issue") return [];
  const { data, error } = beadSchema.safeParse(record);
  if (data) return [data];
  const field = error.issues[0]?.path[0];
  throw new UserError(
    "bad_input",
    `${where} is not a bead${field ? `: its "${String(field)}" is missing or wrong` : ""}.`,
  );
}

/** What `--json` prints: one bead or a list, bare or in an envelope. */
export function parseBeadsOutput(output: string, program: string): Bead[] {
  const where = `What ${program} printed`;
  const envelope = z.object({ data: z.unknown().optional(), issues: z.unknown().optional() });
  const value = parseJson(output, where);
  const outer = envelope.safeParse(value).data?.data ?? value;
  return [envelope.safeParse(outer).data?.issues ?? outer ?? []].flat().flatMap((record) => toBeads(record, where));
}

/** Of two lines with one id, as a merge can leave them, the later counts. */
export function parseBeadsFile(jsonl: string): Bead[] {
  const beads = jsonl.split("\n").flatMap((line, index) => {
    const where = `Line ${index + 1} of ${BEADS_FILE}`;
    return line.trim() ? toBeads(parseJson(line.trim(), where), where) : [];
  });
  return [...new Map(beads.map((bead) => [bead.id, bead])).values()];
}

export type BeadChange = { type: "claim" } | { type: "release" } | { type: "close"; reason: string };

/** Whether the change is still to be made. So a late claim reopens nothing, and a person's claim stays. */
export function isDue({ status, assignee }: Bead, { type }: BeadChange): boolean {
  if (type === "close") return status !== "closed" && status !== "tombstone";
  if (type === "claim") return status === "open" && (assignee === "" || assignee === BEADS_ACTOR);
  return status === "in_progress" && assignee === BEADS_ACTOR;
}

function fieldsFor(change: BeadChange, now: string) {
  if (change.type === "close") return { status: "closed", closed_at: now, close_reason: change.reason };
  return change.type === "claim"
    ? { status: "in_progress", assignee: BEADS_ACTOR }
    : { status: "open", assignee: undefined };
}

/** Rewrites that bead's line, with the fields that it does not know, and leaves every other byte. */
export function changeBeadsFile(jsonl: string, id: string, change: BeadChange, now: Date): string {
  const bead = parseBeadsFile(jsonl).find((each) => each.id === id);
  if (!bead || !isDue(bead, change)) return jsonl;
  const fields = { ...fieldsFor(change, now.toISOString()), updated_at: now.toISOString() };
  const lines = jsonl.split("\n").map((line) => {
    const record = line.trim() ? JSON.parse(line.trim()) : null;
    return record?.id === id ? line.replace(line.trim(), () => JSON.stringify({ ...record, ...fields })) : line;
  });
  return lines.join("\n");
}
