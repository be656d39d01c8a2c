import { defineOperation } from "../operation";
import { findVersion } from "./document";
import { prdInputSchema, versionSchema } from "./fields";

const PAGE_SIZE = 50;

/** Newest first. */
export const listVersions = defineOperation({
  permission: "read",
  input: prdInputSchema.extend({ cursor: versionSchema.nullish() }),
  async run({ db }, { prdId, cursor }) {
    const rows = await db.prdVersion.findMany({
      where: { prdId, number: { lte: cursor ?? undefined } },
      orderBy: { number: "desc" },
      take: PAGE_SIZE + 1,
      select: { number: true, summary: true, authorName: true, createdAt: true },
    });
    const versions = rows.slice(0, PAGE_SIZE).map((row) => ({ ...row, createdAt: row.createdAt.getTime() }));
    return { versions, nextCursor: rows[PAGE_SIZE]?.number ?? null };
  },
});

export const getVersion = defineOperation({
  permission: "read",
  input: prdInputSchema.extend({ version: versionSchema }),
  async run({ db }, { prdId, version }) {
    const { text } = await findVersion(db, prdId, version);
    return { text, previousText: version > 1 ? (await findVersion(db, prdId, version - 1)).text : "" };
  },
});
