import type { TrackerLink } from "@/core/tracker/query";
import type { Transaction } from "../database/client";
import type { Prisma } from "../database/generated/client";
import { fromJson, toJson } from "../engine/rows";

export const linkOf = ({ tracker }: { tracker: Prisma.JsonValue }) => (tracker ? fromJson<TrackerLink>(tracker) : null);

/** Earlier ids are kept, since an earlier run of the same PRD may have news of them yet. */
export async function linkPrd(tx: Transaction, where: Prisma.PrdWhereInput, link: TrackerLink): Promise<void> {
  const earlier = linkOf(await tx.prd.findFirstOrThrow({ where, select: { tracker: true } }));
  const ids = [...new Set([...(earlier?.place === link.place ? earlier.ids : []), ...link.ids])];
  await tx.prd.updateMany({ where, data: { tracker: toJson({ ...link, ids }) } });
}
