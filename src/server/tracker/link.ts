import { TRACKER_FOLDER } from "@/core/tracker/naming";
import type { TrackerLink } from "@/core/tracker/query";
import type { Transaction } from "../database/client";
import type { Prisma } from "../database/generated/client";
import { fromJson, toJson } from "../engine/rows";

export const linkOf = ({ tracker }: { tracker: Prisma.JsonValue }) => (tracker ? fromJson<TrackerLink>(tracker) : null);

let hasLinks = false;

/** Whether any PRD has come from a tracker. Until one has, no run's history is followed for them. */
export const areTrackersInUse = () => hasLinks;

export async function lookForLinks(db: Transaction): Promise<void> {
  hasLinks = (await db.prd.count({ where: { path: { startsWith: TRACKER_FOLDER } } })) > 0;
}

/** Earlier ids are kept, since an earlier run of the same PRD may have news of them yet. */
export async function linkPrd(tx: Transaction, where: Prisma.PrdWhereInput, link: TrackerLink): Promise<void> {
  hasLinks = true;
  const earlier = linkOf(await tx.prd.findFirstOrThrow({ where, select: { tracker: true } }));
  const ids = [...new Set([...(earlier?.place === link.place ? earlier.ids : []), ...link.ids])];
  await tx.prd.updateMany({ where, data: { tracker: toJson({ ...link, ids }) } });
}
