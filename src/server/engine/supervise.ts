import PQueue from "p-queue";
import { SYSTEM } from "../auth/actor";
import { takeInterruptedNote } from "../backup/interrupted-jobs";
import { repairBranches } from "../hub/repair-branches";
import { loseJob } from "../job/finish";
import type { Services } from "../services";

const RECONCILES_PER_LEASE = 4;

/** Keeps runs moving when no event does: after a restart, on timers, and when the queue or a worker has lost something. */
export async function supervise(services: Services): Promise<() => void> {
  const { engine, leases, workers, queue, bus, logger, config } = services;
  const complain = (err: unknown) =>
    logger.warn({ err }, "A run could not be brought up to date; it will be tried again");
  const forEachRun = async (task: (runId: string) => Promise<unknown>) => {
    for (const runId of await engine.movingRunIds()) await task(runId).catch(complain);
  };
  /** Calls that come while the task runs make it run once more, however many they are. */
  const inTurn = (task: () => Promise<unknown>) => {
    const turns = new PQueue({ concurrency: 1 });
    return () => void (turns.size === 0 && turns.add(task).catch(complain));
  };
  const tick = (runId: string) => engine.apply(runId, SYSTEM, { type: "tick" });
  const reconcileAll = () => forEachRun((runId) => engine.reconcile(runId));

  for (const [runId, since] of await leases.restore())
    await engine.apply(runId, SYSTEM, { type: "restarted", since }).catch(complain);
  if (leases.all().length > 0 && (await takeInterruptedNote(services.db))) {
    for (const lease of leases.all())
      await loseJob(services, lease, "The server was restored from a backup.").catch(complain);
  }
  await reconcileAll();

  const sweepEveryMs = config.leaseMs / 6;
  let lastSweep = Date.now();
  async function sweepLeases(): Promise<void> {
    const since = lastSweep;
    lastSweep = Date.now();
    // The server itself was frozen or asleep, so the workers' silence says nothing about them.
    if (lastSweep - since > config.leaseMs / 2) await leases.renew(leases.all());
    for (const lease of leases.expired()) {
      // Or the job would go straight to another of the silent worker's slots.
      workers.dismiss(lease.workerId);
      await loseJob(services, lease, "The worker stopped answering.").catch(complain);
    }
    await leases.adoptStrays();
  }

  const onDue = (runId: string) => void tick(runId).catch(complain);
  const tickAll = inTurn(() => forEachRun(tick));
  const onChanged = (topic: string) => (topic === "workers" || topic === "agents") && tickAll();
  queue.on("due", onDue);
  bus.on("changed", onChanged);
  const timers = [
    setInterval(
      inTurn(() => reconcileAll().then(() => repairBranches(services))),
      config.leaseMs / RECONCILES_PER_LEASE,
    ),
    setInterval(() => sweepLeases().catch(complain), sweepEveryMs),
  ];
  return () => {
    queue.off("due", onDue);
    bus.off("changed", onChanged);
    for (const timer of timers) clearInterval(timer);
  };
}
