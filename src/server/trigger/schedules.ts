import type { Queue } from "bullmq";
import { nextTime } from "@/core/schedule";
import type { Trigger } from "../database/generated/client";
import { KeyedLock } from "../keyed-lock";
import type { Services } from "../services";
import { scheduleOf } from "./fields";
import { startOf } from "./start";

const RECONCILE_MS = 60_000;
/** The queue's clock may be a little ahead of this one. */
const EARLY_MS = 1_000;
const ACTIVE = { cron: { not: null }, isPaused: false };

/** Turns a time that has come into a start. However many have passed, as while the server was down, it makes one. */
async function fireIfDue({ db, outbox, ownWorker }: Services, trigger: Trigger): Promise<void> {
  // A server that was started only to be read sets no agent to work.
  if (ownWorker.isAsleep()) return;
  const { id, firedUntil } = trigger;
  const schedule = scheduleOf(trigger);
  const now = Date.now() + EARLY_MS;
  const due = schedule && nextTime(schedule, firedUntil.getTime());
  if (due === null || due > now) return;
  await db.$transaction(async (tx) => {
    const { count } = await tx.trigger.updateMany({ where: { id, firedUntil }, data: { firedUntil: new Date(now) } });
    if (count > 0) await outbox.store(tx, [startOf(trigger, `at ${due}`, "on schedule")]);
  });
  await outbox.flush();
}

/** Keeps one of BullMQ's job schedulers for each schedule. The rows are the truth, so a lost queue is filled again. */
export function keepSchedules(services: Services): () => void {
  const { db, bus, logger } = services;
  const lock = new KeyedLock();
  let queue: Queue<{ id: string }> | undefined;

  async function fire({ id }: { id: string }): Promise<void> {
    const trigger = await db.trigger.findFirst({ where: { id, ...ACTIVE } });
    if (trigger) await fireIfDue(services, trigger);
  }

  async function reconcile(): Promise<void> {
    const triggers = await db.trigger.findMany({ where: ACTIVE });
    if (triggers.length === 0 && !queue) return;
    queue ??= services.queue.serve("schedules", fire);
    const known = new Map((await queue.getJobSchedulers()).map((scheduler) => [scheduler.key, scheduler]));
    for (const trigger of triggers) {
      const { id, cron, timeZone } = trigger;
      const { pattern, tz } = known.get(id) ?? {};
      known.delete(id);
      if (cron && timeZone && (pattern !== cron || tz !== timeZone)) {
        await queue.upsertJobScheduler(id, { pattern: cron, tz: timeZone }, { name: "fire", data: { id } });
      }
      await fireIfDue(services, trigger);
    }
    for (const id of known.keys()) await queue.removeJobScheduler(id);
  }

  const keep = () => lock.run("all", reconcile).catch((err) => logger.warn({ err }, "Schedules could not be queued"));
  bus.on("changed", (topic) => topic === "triggers" && keep());
  void keep();
  const timer = setInterval(keep, RECONCILE_MS);
  return () => clearInterval(timer);
}
