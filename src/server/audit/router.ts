import { z } from "zod";
import { auditFilterSchema } from "@/protocol/audit";
import { defineOperation } from "../operation";
import { query, router } from "../trpc/procedures";
import { readEntries } from "./read";

const listEntries = defineOperation({
  permission: "read",
  input: auditFilterSchema
    .extend({
      cursor: z
        .string()
        .regex(/^\d{1,18}$/)
        .nullish(),
      limit: z.int().min(1).max(1_000).default(50),
    })
    .prefault({}),
  run: (context, { cursor, limit, ...filter }) => readEntries(context, filter, cursor ?? null, limit),
});

/** The first words of the actions that there have been, such as "run" and "account". */
const listTopics = defineOperation({
  permission: "read",
  input: z.void(),
  async run({ db }) {
    // Leaps from each action to the next in their index, where DISTINCT would read every entry.
    const rows = await db.$queryRaw<{ topic: string }[]>`
      WITH RECURSIVE seen AS (
        SELECT min(action) AS action FROM "AuditEntry"
        UNION ALL SELECT (SELECT min(action) FROM "AuditEntry" WHERE action > seen.action) FROM seen WHERE action IS NOT NULL
      )
      SELECT DISTINCT split_part(action, '.', 1) AS topic FROM seen WHERE action IS NOT NULL ORDER BY 1`;
    return rows.map(({ topic }) => topic);
  },
});

export const auditRouter = router({ list: query(listEntries), topics: query(listTopics) });
