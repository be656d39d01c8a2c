import { type Actor, visibleProjectIds } from "../auth/actor";
import { Prisma } from "../database/generated/client";

// The migration's audit_terms() gives an entry's words and keys to one index. A term here is a part of a tsquery on it.

const { sql } = Prisma;

/** So many of the latest entries are read one by one. */
const LATEST = 1_000;
/** Ever larger blocks of ids, in bits. An entry has the key of its block of each size. */
const BLOCK_BITS = [12, 16];

const quoted = (lexeme: string) => `'${lexeme.replace(/['\\]/g, "\\$&")}'`;

type KeyName = "project" | "run" | "action" | "kind" | "own" | `block${number}`;

/** Cut short, as Postgres refuses a long one and no entry has one. */
export const key = (name: KeyName, value: string | number) => quoted(`=${name} ${value}`.slice(0, 200));

export const anyOf = (terms: string[]) => `(${terms.length > 0 ? terms.join(" | ") : key("kind", "")})`;

/** Words in order, of which the last may go on. */
export const startingWith = (words: string[]) => `(${words.map(quoted).join(" & ")}:*)`;

/** None for an admin, who sees every project. */
export function visibleTo(actor: Actor): string[] {
  const ids = visibleProjectIds(actor);
  return ids ? [anyOf([...ids.map((id) => key("project", id)), key("own", actor.id ?? "")])] : [];
}

export interface Range {
  newest: number;
  oldest: number;
}

/**
 * Gives `read` the entries in a range that have all the terms and meet the condition, to select the newest `count`
 * from, as `e`.
 *
 * The index finds entries in no order, so a common word would fetch most of the history. And left to choose, Postgres
 * walks back through all of it for a rare one. So the latest entries are read without it, and then it is asked
 * for the latest two blocks, for two larger ones, and for all.
 */
export async function readNewest<Row>(
  terms: string[],
  condition: Prisma.Sql,
  { newest, oldest }: Range,
  count: number,
  read: (entries: Prisma.Sql) => Promise<Row[]>,
): Promise<Row[]> {
  const inRange = sql`id BETWEEN ${oldest}::bigint AND ${newest}::bigint`;
  if (terms.length === 0) return read(sql`"AuditEntry" e WHERE ${inRange} AND ${condition}`);
  const hasTerms = (...more: string[]) => sql`audit_terms(e) @@ ${[...terms, ...more].join(" & ")}::tsquery`;

  // OFFSET 0 keeps the planner from moving anything into or out of a step, and CASE leaves the costly test to the last.
  const latest = await read(sql`
    (SELECT * FROM "AuditEntry" WHERE ${inRange} AND id > ${newest - LATEST}::bigint ORDER BY id DESC OFFSET 0) e
    WHERE CASE WHEN ${condition} THEN ${hasTerms()} END`);
  if (latest.length >= count || newest - LATEST < oldest) return latest;

  const having = (...more: string[]) => sql`
    (SELECT * FROM (SELECT * FROM "AuditEntry" e WHERE ${hasTerms(...more)} OFFSET 0) found
     WHERE ${inRange} ORDER BY id DESC OFFSET 0) e
    WHERE ${condition}`;
  for (const bits of BLOCK_BITS) {
    const block = Math.floor(newest / 2 ** bits);
    const rows = await read(having(anyOf([key(`block${bits}`, block), key(`block${bits}`, block - 1)])));
    if (rows.length >= count || (block - 1) * 2 ** bits <= oldest) return rows;
  }
  return read(having());
}
