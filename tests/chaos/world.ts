// Runs within startInOwnWorld. Arguments: the seed, the number of faults, and "redis" or "postgres" for the queue.
import assert from "node:assert/strict";
import { git, waitFor } from "../support";
import { listProcesses } from "../support/processes";
import { startCluster, WORKERS } from "./cluster";
import { injectFaults, planFaults } from "./faults";
import { LEFTOVER, startWorkload, verifyRun } from "./workload";

const [seed, count, queue] = process.argv.slice(2);
const before = listProcesses().map(({ pid }) => pid);
const strays = () => listProcesses().filter(({ pid, command }) => !before.includes(pid) && !command.startsWith("ps "));
const cluster = await startCluster(queue === "redis");
const workload = await startWorkload(cluster);
const started = Date.now();
const seconds = () => Math.round((Date.now() - started) / 1_000);

async function verify() {
  let injected = 0;
  await injectFaults(cluster, planFaults(Number(seed), Number(count), queue === "redis"), ({ kind, worker }) =>
    console.log(`${++injected}. at ${seconds()} s: ${kind}${kind.includes("worker") ? ` (${worker + 1})` : ""}`),
  );
  assert.deepEqual([...new Set(cluster.problems)], []);
  const runs = await workload.finish();
  const totals = { faults: injected, runs: runs.length, stories: 0, jobs: 0, lost: 0, seenLines: 0 };
  for (const run of runs) {
    for (const [name, value] of Object.entries(await verifyRun(cluster, run, workload.seen))) totals[name] += value;
  }
  assert.ok(totals.seenLines > 0, "The viewer saw no output");
  for (const id of new Set(runs.map(({ projectId }) => projectId))) git(`${cluster.home}/hubs/${id}.git`, "fsck");
  // Every worker is back, and no agent has outlived its job.
  const isIdle = ({ state, busySlots }) => state === "active" && busySlots === 0;
  await waitFor(async () => (await cluster.api.worker.list.query({})).filter(isIdle).length === WORKERS);
  await waitFor(() => !strays().some(({ command }) => command.includes(LEFTOVER)));
  assert.deepEqual(cluster.problems, []);
  await cluster.stop();
  await waitFor(() => strays().length === 0, { timeoutMs: 20_000 }).catch(() => assert.deepEqual(strays(), []));
  console.log(`Passed in ${seconds()} s: ${JSON.stringify(totals)}`);
}

await verify().catch(async (error) => {
  const parts = [cluster.server, ...cluster.workers.map((worker) => worker.process)];
  for (const [at, part] of parts.entries()) console.error(`=== ${at ? `Worker ${at}` : "Server"}\n${part.output()}`);
  for (const { id, status, reason } of await workload.listRuns().catch(() => [])) {
    if (status === "completed") continue;
    const jobs = await cluster.api.run.jobs.query({ run: id });
    const lines = jobs.map((job) => `${job.id} ${job.storyKey} ${job.kind} ${job.status} on ${job.workerId}`);
    for (const { summary } of (await cluster.api.run.activity.query({ run: id, limit: 30 })).entries)
      lines.push(summary);
    console.error(`=== Run ${id} is ${status}: ${reason}\n${lines.join("\n")}`);
  }
  console.error(error);
  process.exitCode = 1;
});
// The world ends with this process, and so does whatever a failure left running.
process.stderr.write("", () => process.exit());
