import { Counter, Gauge, Histogram, Registry } from "prom-client";
import { RUN_STATUSES } from "@/core/statuses";
import type { StoredChange } from "../realtime/bus";
import type { Services } from "../services";

const WAIT_SECONDS = [0.01, 0.05, 0.25, 1, 5, 15, 60, 300, 1_800, 7_200];

type Sources = Pick<Services, "bus" | "db" | "workers" | "leases">;

function addGauges(registry: Registry, { db, workers, leases }: Sources): void {
  function gauge(name: string, help: string, label: string, read: () => Promise<[string, number][]>): void {
    const metric: Gauge = new Gauge({
      ...{ name: `ralph_fleet_${name}`, help, labelNames: [label], registers: [registry] },
      async collect() {
        for (const [value, count] of await read()) metric.set({ [label]: value }, count);
      },
    });
  }
  gauge("slots", "Slots of the connected workers", "state", async () => {
    const all = workers.connected().reduce((sum, { description }) => sum + description.slots, 0);
    const busy = leases.all().filter(({ workerId }) => workers.find(workerId)).length;
    return [
      ["busy", busy],
      ["free", Math.max(0, all - busy)],
    ];
  });
  gauge("queued_jobs", "Jobs that wait for a slot", "kind", async () => {
    const rows = await db.job.groupBy({ by: ["kind"], where: { status: "queued" }, _count: true });
    return ["iteration", "checks"].map((kind) => [kind, rows.find((row) => row.kind === kind)?._count ?? 0]);
  });
  gauge("runs", "Runs by their status", "status", async () => {
    const rows = await db.run.groupBy({ by: ["status"], where: { isHidden: false }, _count: true });
    return RUN_STATUSES.map((status) => [status, rows.find((row) => row.status === status)?._count ?? 0]);
  });
}

/** Counters start at zero with the process, as Prometheus expects. No label names a project or a person. */
export function collectMetrics(sources: Sources): Registry {
  const registry = new Registry();
  const named = (name: string, help: string) => ({ name: `ralph_fleet_${name}`, help, registers: [registry] });
  const wait = new Histogram({
    ...named("queue_wait_seconds", "From a job's creation until a worker took it"),
    labelNames: ["kind"],
    buckets: WAIT_SECONDS,
  });
  const iterations = new Counter({ ...named("iterations_total", "Iterations that ended"), labelNames: ["outcome"] });
  const landings = new Counter(named("landings_total", "Commits that landed"));
  const cost = new Counter(named("cost_usd_total", "Dollars spent, as far as they are known"));
  addGauges(registry, sources);

  sources.bus.on("stored", ({ before, after, effects }: StoredChange) => {
    for (const { id, kind, createdAt, startedAt } of after.jobs) {
      const wasQueued = before.jobs.some((job) => job.id === id && job.startedAt === null);
      if (wasQueued && startedAt !== null) wait.observe({ kind }, (startedAt - createdAt) / 1000);
    }
    for (const effect of effects) {
      if (effect.type === "judged") iterations.inc({ outcome: effect.outcome });
      if (effect.type === "record" && effect.action.endsWith(".landed")) landings.inc();
    }
    cost.inc(Math.max(0, (after.costUsd ?? 0) - (before.costUsd ?? 0)));
  });
  return registry;
}
