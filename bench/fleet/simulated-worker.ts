import { randomUUID } from "node:crypto";
import { tmpdir } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { JobSpec } from "@/protocol/job";
import type { WorkerDescription } from "@/protocol/worker";
import { Connection } from "../../worker/link/connection";
import { LogSender } from "../../worker/link/log-sender";
import { readVitals } from "../../worker/link/vitals";
import { JobLog } from "../../worker/output/job-log";

export const LINES_PER_SECOND = 10;
const FILLER = "x".repeat(100);

export const now = () => performance.timeOrigin + performance.now();

/** The worker's own connection and log code, with a timer in place of each agent. */
export function simulateWorker(url: string, token: string, slots: number, printed: Map<string, number>) {
  const running = new Map<string, AbortController>();
  const agents = [{ name: "command", path: "/bin/sh", sharesLogin: false, signedIn: false, version: null }];
  const description: WorkerDescription = {
    ...{ name: "simulated", version: "0", labels: [], slots, agents, sandboxProblem: null },
  };
  const connection = new Connection({
    ...{ url, token, key: randomUUID(), report: console.error, onRefused: console.error },
    ...{ onAllowed() {}, onHandBack() {}, onConnected() {} },
    describe: async () => description,
    isLeaving: () => false,
    vitals: () => readVitals(tmpdir()),
    leases: () => [...running.keys()],
    spending: () => ({}),
    onNews({ stale, cancelled }) {
      for (const lease of [...stale, ...cancelled]) running.get(lease)?.abort();
    },
  });

  const logs = new LogSender(connection);

  async function print({ id, lease }: JobSpec): Promise<void> {
    const stopping = new AbortController();
    running.set(lease, stopping);
    const log = new JobLog([], (chunks) => logs.send(lease, chunks));
    const output = log.open("stdout");
    // A line bears the time at which it was due, so a generator that falls behind counts against the figures.
    let dueAt = now() + Math.random() * 1_000;
    for (let count = 1; !stopping.signal.aborted; count++, dueAt += 1_000 / LINES_PER_SECOND) {
      await sleep(dueAt - now());
      await output.write(Buffer.from(`${Math.round(dueAt)} ${count} ${FILLER}\n`));
      printed.set(id, count);
    }
    output.end();
    await log.flush();
    await connection.call("finish", { lease, result: { kind: "fault", code: "cancelled", message: "Stopped." } });
    running.delete(lease);
  }

  const jobs = Array.from({ length: slots }, async (_, slot) => print(await connection.call("claim", { slot })));
  return Promise.all(jobs).then(() => connection.close());
}
