import { join } from "node:path";
import { keepAwake } from "@/node/keep-awake";
import { Engine } from "./engine/engine";
import { supervise } from "./engine/supervise";
import { Hubs } from "./hub/hubs";
import { cacheInsights } from "./insights/caches";
import { loadAccounting } from "./money/accounting";
import { logActivity } from "./monitoring/log-activity";
import { collectMetrics } from "./monitoring/metrics";
import { notifyOfRuns } from "./notify/notification";
import { followHistory } from "./outbox/follow";
import { Outbox } from "./outbox/outbox";
import { DELIVERY_KINDS, FOLLOWERS } from "./outbox/registry";
import { PullRequestKeeper } from "./pull-request/keeper";
import { JobQueue } from "./queue/job-queue";
import { keepPruning } from "./retention/prune";
import type { Platform, Services } from "./services";
import { watchReleases } from "./system/newer-release";
import { pollForLabels } from "./tracker/label/watch";
import { lookForLinks } from "./tracker/link";
import { keepSchedules } from "./trigger/schedules";
import { Leases } from "./worker/leases";
import { Workers } from "./worker/workers";

export async function startServices(platform: Platform): Promise<{ services: Services; stop(): Promise<void> }> {
  const hubs = new Hubs(join(platform.config.home, "hubs"));
  const queue = await JobQueue.open(platform);
  const leases = new Leases(platform);
  const workers = new Workers(platform, leases);
  const accounting = await loadAccounting(platform);
  const engine = new Engine(platform, hubs, queue, workers, accounting);
  const outbox: Outbox = new Outbox(() => services, DELIVERY_KINDS);
  const metrics = collectMetrics({ ...platform, workers, leases });
  const services = {
    ...platform,
    metrics,
    newerRelease: watchReleases(platform),
    outbox,
    hubs,
    queue,
    leases,
    workers,
    engine,
    accounting,
    insights: cacheInsights(platform),
  };
  notifyOfRuns(services);
  logActivity(platform);
  const stopSupervising = await supervise(services);
  await lookForLinks(platform.db);
  const stopFollowing = await followHistory(services, FOLLOWERS);
  const pullRequests = new PullRequestKeeper(services);
  await pullRequests.start();
  const stopPolling = pollForLabels(services);
  const stopSchedules = keepSchedules(services);
  const stopPruning = keepPruning(platform);
  const letSleep = keepAwake({
    isBusy: () => engine.hasActiveRuns().catch(() => true),
    report: (message) => platform.logger.warn(message),
  });
  return {
    services,
    async stop() {
      stopSupervising();
      stopFollowing();
      pullRequests.stop();
      stopPolling();
      stopSchedules();
      stopPruning();
      letSleep();
      await engine.drain();
      await Promise.all([queue.close(), hubs.close()]);
    },
  };
}
