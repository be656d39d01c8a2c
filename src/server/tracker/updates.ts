import { z } from "zod";
import { groupBy } from "@/core/collections";
import type { StoryDefinition } from "@/core/engine/state";
import { ENDED_STATUSES } from "@/core/statuses";
import { TRACKER_FOLDER } from "@/core/tracker/naming";
import type { AuditEntry } from "../database/generated/client";
import { fromJson } from "../engine/rows";
import { ForgeError } from "../forge/transport";
import { DeliveryError, defineDelivery, type Follower, type NewDelivery } from "../outbox/delivery";
import type { Services } from "../services";
import { IN_REPOSITORY } from "./beads/tracker";
import { areTrackersInUse, linkOf } from "./link";
import { openTracker } from "./open";
import type { News } from "./tracker";

/** What a tracker is told follows from how the story stands now, so the order of deliveries does not matter. */
export const trackerUpdate = defineDelivery({
  kind: "tracker",
  payload: z.object({ runId: z.string(), key: z.string(), prdId: z.string() }),
  async deliver(services, { runId, key, prdId }) {
    const { db } = services;
    const story = await db.story.findUnique({
      where: { runId_key: { runId, key } },
      include: { run: { select: { status: true, branch: true } } },
    });
    const prd = await db.prd.findUnique({ where: { id: prdId }, include: { project: true } });
    const link = prd && linkOf(prd);
    if (!story || !link) return;
    const { query, place } = link;
    const tracker = await openTracker(services, prd.project, query, async () => null);
    if (tracker.place !== place) throw new DeliveryError(`The project no longer uses ${place}.`, "never");
    const { status, commit, proof, run } = story;
    const isDropped =
      status === "failed" || status === "skipped" || ENDED_STATUSES.some((ended) => ended === run.status);
    const news: News =
      status === "done"
        ? { type: "done", runId, branch: run.branch, commit, isVerified: proof === "verified" }
        : { type: isDropped ? "dropped" : "started" };
    await tracker.tell?.(fromJson<StoryDefinition>(story.definition).id, news).catch((error) => {
      if (!(error instanceof ForgeError)) throw error;
      // A token can be renewed in time, but a deleted issue does not come back.
      throw new DeliveryError(error.message, error.status === 410 ? "never" : { afterMs: error.retryAfterMs ?? 0 });
    });
  },
});

const LANDED = "story.landed";
/** Only Beads knows who has a story. */
const CLAIMS = [
  "iteration.started",
  "story.marked_done",
  "story.failed",
  "story.skipped",
  ...ENDED_STATUSES.map((status) => `run.${status}`),
];

async function follow({ db }: Services, entries: AuditEntry[]): Promise<NewDelivery[]> {
  const byRun = groupBy(entries, ({ runId }) => runId ?? "");
  const files = await db.runPrd.findMany({
    where: { runId: { in: [...byRun.keys()] }, path: { startsWith: TRACKER_FOLDER } },
    select: { runId: true, path: true, prdId: true, prd: { select: { tracker: true, projectId: true } } },
  });
  const deliveries: NewDelivery[] = [];
  for (const { runId, path, prdId, prd } of files) {
    const link = linkOf(prd);
    if (!link) continue;
    const { query, place, ids } = link;
    const own = byRun.get(runId)?.filter(({ action }) => action === LANDED || query.kind === "beads") ?? [];
    if (own.length === 0 || place === IN_REPOSITORY) continue;
    const isRunOver = own.some(({ storyKey }) => storyKey === null);
    const unfinished = isRunOver ? [{ startedAt: { not: null }, status: { not: "done" } }] : [];
    const stories = await db.story.findMany({
      where: { runId, OR: [{ key: { in: own.flatMap(({ storyKey }) => storyKey ?? []) } }, ...unfinished] },
      select: { key: true, definition: true },
    });
    const latest = new Map(own.map((entry) => [entry.storyKey, entry]));
    const known = new Set(ids);
    for (const { key, definition } of stories) {
      const { id, prdPath } = fromJson<StoryDefinition>(definition);
      if (prdPath !== path || !known.has(id)) continue;
      for (const entry of [latest.get(key), latest.get(null)]) {
        if (!entry) continue;
        const envelope = {
          key: `${entry.id} ${key}`,
          summary: `Update of ${id} in ${place}`,
          projectId: prd.projectId,
          runId,
        };
        deliveries.push(trackerUpdate.of({ runId, key, prdId }, envelope));
      }
    }
  }
  return deliveries;
}

export const trackerFollower: Follower = { actions: [LANDED, ...CLAIMS], isInUse: areTrackersInUse, follow };
