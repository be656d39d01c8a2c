import { z } from "zod";
import { type Happening, LACKS_WORKER, NEWS_ACTIONS, type NewsRun, newsOf } from "@/core/notify/news";
import { DAY_MS } from "@/core/time";
import { readersOf } from "../auth/user-actor";
import { DeliveryError, defineDelivery, type Follower, type NewDelivery } from "../outbox/delivery";
import { whenWorkerIsMissing } from "../push/missing-worker";
import { pushNews } from "../push/notify";
import type { Services } from "../services";
import { openDestination } from "./destination";
import { interestedIn } from "./interests";
import { messageSchema, sendMessage } from "./send";

/** The history is read again after a restart, when the log may have forgotten what was told. */
const MAX_AGE_MS = 7 * DAY_MS;

export const notification = defineDelivery({
  kind: "notification",
  payload: z.object({ channelId: z.string(), message: messageSchema }),
  async deliver(services, { channelId, message }, { id }) {
    const user = message.projectId ? readersOf(message.projectId) : { deactivatedAt: null };
    const channel = await services.db.channel.findFirst({ where: { id: channelId, user } });
    if (!channel) throw new DeliveryError("The channel is gone, or its owner may no longer see the project.", "never");
    await sendMessage(services, openDestination(services.vault, channel), id, message);
  },
});

async function address(
  { db }: Services,
  run: NewsRun,
  event: Happening,
  key: string,
  at: Date,
): Promise<NewDelivery[]> {
  const news = newsOf(run, event);
  if (!news) return [];
  const { topic, ...text } = news;
  const { id: runId, projectId } = run;
  const channels = await db.channel.findMany({
    where: { ...interestedIn(projectId, topic), createdAt: { lte: at } },
  });
  const message = {
    ...text,
    type: event.action,
    timestamp: at.toISOString(),
    projectId,
    runId,
    storyKey: event.storyKey,
  };
  return channels.map(({ id: channelId, name, userId }) =>
    notification.of(
      { channelId, message },
      { key: `${channelId} ${key}`, summary: `${name}: ${text.title}`, projectId, runId, userId },
    ),
  );
}

export const newsFollower: Follower = {
  actions: NEWS_ACTIONS,
  async follow(services, entries) {
    const { db } = services;
    if ((await db.channel.count()) === 0) return [];
    const deliveries: NewDelivery[] = [];
    for (const entry of entries) {
      if (!entry.runId || Date.now() - entry.at.getTime() > MAX_AGE_MS) continue;
      const run = await db.run.findUnique({
        where: { id: entry.runId },
        select: {
          ...{ id: true, name: true, projectId: true, isHidden: true, status: true, reasonCode: true },
          project: { select: { name: true } },
        },
      });
      if (!run) continue;
      const named = { ...run, projectName: run.project.name };
      deliveries.push(...(await address(services, named, entry, String(entry.id), entry.at)));
    }
    return deliveries;
  },
};

/** Web push hears of everything at once. The other channels follow the history, which lacks only a missing worker. */
export function notifyOfRuns(services: Services): void {
  services.bus.on("run", ({ run, activity }) => {
    for (const event of activity) pushNews(services, run, event);
  });
  whenWorkerIsMissing(services, ({ run }) => {
    const event = { action: LACKS_WORKER, summary: run.reason ?? "", storyKey: null };
    pushNews(services, run, event);
    // Once until the run has got further, however often the server restarts.
    address(services, run, event, `${run.id} lacks a worker after ${run.iterations}`, new Date())
      .then((deliveries) => services.outbox.send(...deliveries))
      .catch((err) => services.logger.warn({ err }, "A missing worker could not be told of"));
  });
}
