import { type Happening, type NewsRun, newsOf } from "@/core/notify/news";
import { interestedIn } from "../notify/interests";
import type { Platform } from "../services";
import { deliver } from "./deliver";

/** Tells the subscribed browsers of a project's people, if it is news. The engine never waits for it. */
export function pushNews(platform: Platform, run: NewsRun, event: Happening): void {
  const news = newsOf(run, event);
  if (!news) return;
  const { topic, ...message } = news;
  platform.db.pushSubscription
    .findMany({ where: interestedIn(run.projectId, topic) })
    .then((subscriptions) => Promise.all(subscriptions.map((each) => deliver(platform, each, message))))
    .catch((err) => platform.logger.warn({ err }, "Notifications could not be sent"));
}
