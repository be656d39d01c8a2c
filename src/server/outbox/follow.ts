import { z } from "zod";
import { KeyedLock } from "../keyed-lock";
import type { Services } from "../services";
import type { Follower } from "./delivery";

const CURSOR = "outboxCursor";
const GATHER_MS = 1_000;
const SWEEP_MS = 30_000;
/** An entry's time is taken before its transaction commits, so it can turn up behind the cursor. */
const OVERLAP_MS = 5 * 60_000;

/** Makes deliveries from the audit history, which holds each event in the transaction of its change. */
export async function followHistory(services: Services, followers: Follower[]): Promise<() => void> {
  const { db, outbox, bus, logger } = services;
  const followed = () => followers.flatMap(({ actions, isInUse }) => (isInUse?.() === false ? [] : actions));
  const stored = await db.serverValue.upsert({
    where: { key: CURSOR },
    create: { key: CURSOR, value: Date.now() },
    update: {},
  });
  let cursor = z.number().parse(stored.value);
  let seen = new Set<bigint>();

  async function read(): Promise<void> {
    const where = { action: { in: followed() }, at: { gt: new Date(cursor - OVERLAP_MS) } };
    const now = Date.now();
    const recent = await db.auditEntry.findMany({ where, select: { id: true } });
    const unseen = recent.map(({ id }) => id).filter((id) => !seen.has(id));
    if (unseen.length > 0) {
      const entries = await db.auditEntry.findMany({ where: { id: { in: unseen } }, orderBy: { id: "asc" } });
      for (const { actions: own, follow } of followers) {
        const wanted = entries.filter(({ action }) => own.includes(action));
        const deliveries = wanted.length > 0 ? await follow(services, wanted) : [];
        if (deliveries.length > 0) await outbox.store(db, deliveries);
      }
    }
    if (recent.length > 0) await db.serverValue.update({ where: { key: CURSOR }, data: { value: now } });
    [cursor, seen] = [now, new Set(recent.map(({ id }) => id))];
  }

  const lock = new KeyedLock();
  let gathering: NodeJS.Timeout | undefined;
  async function sweep(): Promise<void> {
    gathering = undefined;
    await lock.run(CURSOR, read).catch((err) => logger.warn({ err }, "The history could not be followed"));
    await outbox.flush();
  }
  bus.on("run", ({ activity }) => {
    const actions = followed();
    if (activity.some(({ action }) => actions.includes(action))) gathering ??= setTimeout(sweep, GATHER_MS);
  });
  gathering = setTimeout(sweep, GATHER_MS);
  const timer = setInterval(sweep, SWEEP_MS);
  return () => {
    clearTimeout(gathering);
    clearInterval(timer);
  };
}
