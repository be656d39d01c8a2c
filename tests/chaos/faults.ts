import { closeSync, openSync, rmSync, writeSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { errorCode } from "@/node/files";
import { descendantsOf, findDescendant, waitFor } from "../support";
import { type Cluster, LEASE_MS, WORKERS } from "./cluster";

export interface Fault {
  kind: keyof typeof KINDS;
  worker: number;
  /** How long it lasts, beyond the least that its kind needs. */
  lastsMs: number;
  afterMs: number;
  /** It comes without waiting for a job to be running, and so often during a recovery. */
  isEager: boolean;
}

/** Keeps the disk full for that long, whatever is freed meanwhile. */
async function fillDisk(folder: string, ms: number): Promise<void> {
  const path = join(folder, "filler");
  const file = openSync(path, "w");
  const block = Buffer.alloc(1024 * 1024);
  for (const until = Date.now() + ms; Date.now() < until; await sleep(50)) {
    try {
      for (;;) writeSync(file, block);
    } catch (error) {
      if (errorCode(error) !== "ENOSPC") throw error;
    }
  }
  closeSync(file);
  rmSync(path);
}

const databaseAnswers = ({ api }: Cluster) => waitFor(async () => !(await api.system.status.query()).database.problem);

type Inject = (cluster: Cluster, fault: Fault) => Promise<unknown>;
const ofWorker = ({ worker }: Fault) => [`worker ${worker}`];

/** `takes`: the parts that can have no other fault meanwhile. A server refuses to start without its stores. */
const KINDS = {
  "kill a worker": {
    takes: ofWorker,
    async inject({ workers }, { worker, lastsMs }) {
      await workers[worker].process.end("SIGKILL");
      await sleep(lastsMs * 2);
      workers[worker].process.start();
    },
  },
  "freeze a worker": {
    takes: ofWorker,
    async inject({ workers }, { worker, lastsMs }) {
      workers[worker].process.signal("SIGSTOP");
      await sleep(LEASE_MS * 1.3 + lastsMs);
      workers[worker].process.signal("SIGCONT");
    },
  },
  "cut a worker off": {
    takes: ofWorker,
    async inject({ workers }, { worker, lastsMs }) {
      workers[worker].machine.unplug();
      await sleep(LEASE_MS * 1.3 + lastsMs);
      workers[worker].machine.plugIn();
    },
  },
  "fill a worker's disk": {
    takes: ofWorker,
    async inject({ workers }, { worker, lastsMs }) {
      await workers[worker].process.printed("Connected");
      await fillDisk(workers[worker].disk, 1_000 + lastsMs);
    },
  },
  "kill the server": {
    takes: () => ["server", "postgres", "redis"],
    async inject(cluster, { lastsMs }) {
      await cluster.server.end("SIGKILL");
      await sleep(lastsMs);
      cluster.server.start();
      await cluster.server.printed("is running at");
    },
  },
  "fill the server's disk": {
    takes: () => ["server"],
    inject: ({ disks }, { lastsMs }) => fillDisk(disks.server, 1_000 + lastsMs),
  },
  "kill Postgres": {
    takes: () => ["postgres"],
    async inject(cluster) {
      const postgres = findDescendant(process.pid, /postgres -D/);
      // Stopped first, so that it starts no child between the look and the kill.
      process.kill(postgres, "SIGSTOP");
      for (const { pid } of descendantsOf(postgres)) process.kill(pid, "SIGKILL");
      process.kill(postgres, "SIGKILL");
      await databaseAnswers(cluster);
    },
  },
  "fill the disk of Postgres": {
    takes: () => ["postgres"],
    async inject(cluster, { lastsMs }) {
      await fillDisk(cluster.disks.postgres, 1_000 + lastsMs);
      await databaseAnswers(cluster);
    },
  },
  "kill Redis": {
    takes: () => ["redis"],
    async inject(cluster, { lastsMs }) {
      await cluster.killRedis();
      await sleep(lastsMs);
      await cluster.startRedis();
    },
  },
  "wipe Redis": { takes: () => ["redis"], inject: (cluster) => cluster.wipeRedis() },
} satisfies Record<string, { takes(fault: Fault): string[]; inject: Inject }>;

/** Rounds in which each kind comes once, so that even a short plan has them all. */
export function planFaults(seed: number, count: number, hasRedis: boolean): Fault[] {
  const kinds = Object.keys(KINDS).filter((kind) => hasRedis || !kind.includes("Redis"));
  const rounds = fc.sample(fc.noBias(fc.shuffledSubarray(kinds, { minLength: kinds.length })), {
    seed,
    numRuns: count,
  });
  const details = fc.record({
    worker: fc.nat(WORKERS - 1),
    lastsMs: fc.nat(2_000),
    afterMs: fc.nat(1_500),
    isEager: fc.nat(3).map((number) => number === 0),
  });
  const order = rounds.flat();
  return fc.sample(fc.noBias(details), { seed, numRuns: count }).map((rest, at) => ({ kind: order[at], ...rest }));
}

/** Faults of different parts overlap. Resolves when the last one is over. */
export async function injectFaults(cluster: Cluster, plan: Fault[], onFault: (fault: Fault) => void): Promise<void> {
  const ongoing = new Map<string, Promise<unknown>>();
  const isAtWork = async () => (await cluster.api.worker.list.query({})).some(({ busySlots }) => busySlots > 0);
  for (const fault of plan) {
    const { takes, inject } = KINDS[fault.kind];
    await Promise.all(takes(fault).map((part) => ongoing.get(part)));
    if (!fault.isEager) await waitFor(async () => cluster.problems.length || isAtWork(), { intervalMs: 200 });
    await sleep(fault.afterMs);
    if (cluster.problems.length > 0) break;
    onFault(fault);
    const injected = inject(cluster, fault).catch((error) => cluster.problems.push(`${fault.kind}: ${error.stack}`));
    for (const part of takes(fault)) ongoing.set(part, injected);
  }
  await Promise.all(ongoing.values());
}
