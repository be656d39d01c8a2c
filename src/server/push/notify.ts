import { subjectPath } from "@/core/page-paths";
import type { RunChange } from "@/protocol/realtime";
import type { ActivityEntry } from "@/protocol/views";
import { readersOf } from "../auth/user-actor";
import type { Platform } from "../services";
import { deliver, type PushMessage } from "./deliver";
import { whenWorkerIsMissing } from "./missing-worker";

/** A push holds about 4,000 bytes. */
const MAX_BODY_CHARS = 300;

const HEADLINES = new Map([
  ["run.completed", "completed"],
  ["run.failed", "failed"],
  ["run.stopped", "stopped"],
  ["run.needs_attention", "needs you"],
  ["run.lacks_worker", "has no worker"],
  ["budget.warning", "nears a budget"],
  ["story.held", "needs you"],
]);

type News = { run: RunChange["run"]; activity: Pick<ActivityEntry, "action" | "summary" | "storyKey">[] };

function messagesFor({ run, activity }: News): PushMessage[] {
  // Whoever started it is watching.
  if (run.isHidden) return [];
  return activity.flatMap(({ action, summary, storyKey }) => {
    const headline = HEADLINES.get(action);
    // Each held story has had a message of its own.
    if (!headline || (action === "run.needs_attention" && run.reasonCode === "stories_held")) return [];
    const body = `${run.projectName}: ${summary}`.slice(0, MAX_BODY_CHARS);
    return { title: `${run.name} ${headline}`, body, path: subjectPath(run.id, storyKey) };
  });
}

/** Tells the subscribed browsers of a project's people when a run ends or needs a person. The engine never waits for it. */
export function notifyOfRuns(platform: Platform): void {
  async function send(message: PushMessage, projectId: string) {
    const subscriptions = await platform.db.pushSubscription.findMany({ where: { user: readersOf(projectId) } });
    await Promise.all(subscriptions.map((subscription) => deliver(platform, subscription, message)));
  }
  whenWorkerIsMissing(platform, (change) => {
    const activity = [{ action: "run.lacks_worker", summary: change.run.reason ?? "", storyKey: null }];
    tell({ ...change, activity });
  });
  platform.bus.on("run", tell);
  function tell(change: News): void {
    for (const message of messagesFor(change)) {
      send(message, change.run.projectId).catch((error) =>
        platform.logger.warn({ err: error }, "Notifications could not be sent"),
      );
    }
  }
}
