import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@/core/errors";
import { prepareDataFolder } from "@/node/home";
import { keepAwake } from "@/node/keep-awake";
import { defaultSlots } from "@/node/slots";
import { AgentVersions } from "./agents/versions";
import { describeWorker } from "./describe";
import { takeFolder } from "./folder";
import { JobRunner } from "./jobs/job-runner";
import { findDiskProblem } from "./limits/disk";
import { keepHouse } from "./limits/housekeeping";
import { Connection, Refusal } from "./link/connection";
import { linkTo } from "./link/server-link";
import { readVitals } from "./link/vitals";
import { thisMachine } from "./machine";
import { openSandboxes } from "./sandbox/sandboxes";

const SNAPSHOT_INTERVAL_MS = 60_000;
/** What is not handed in by then stays on disk, and is salvaged at the next start. */
const SHUTDOWN_LIMIT_MS = 10_000;

export interface WorkerOptions {
  url: string;
  token: string;
  slots?: number;
  /** In place of the host name. */
  name?: string;
  /** Beside those for the system and the processor. */
  labels?: string[];
  /** Written whenever the server answers, for a container's health check. */
  healthFile?: string;
  /** The data folder. */
  home: string;
}

const report = (message: string) => console.error(message);

/** Resolves to whether everything ended within the time limit. */
export async function work(options: WorkerOptions, stopping: AbortController, drain: AbortSignal) {
  const { url, token, home, name, healthFile, labels = [], slots = defaultSlots() } = options;
  const stop = stopping.signal;
  const leave = AbortSignal.any([stop, drain]);
  const [stopped, leaving] = [stop, leave].map((signal) => signal.aborted || once(signal, "abort"));
  prepareDataFolder(home);
  const machine = thisMachine(home);
  const diskProblem = () => findDiskProblem(home, process.env);
  // Refuses a bad threshold now.
  diskProblem();
  // A server's own worker takes over from its predecessor, which may still be on its way out.
  const folder = await takeFolder(machine.dataFolder, process.connected ? SHUTDOWN_LIMIT_MS + 2_000 : 0);
  const sandboxes = openSandboxes(machine, folder.path);
  const onChange = () => void connection.call("changed", null).catch(() => {});
  const versions = new AgentVersions(folder.path, sandboxes, onChange, leave);
  const connection: Connection = new Connection({
    url,
    token,
    key: folder.key,
    async describe() {
      const found = await describeWorker(home, slots, sandboxes.problem, versions);
      return { ...found, name: name ?? found.name, labels: [...new Set([...found.labels, ...labels])] };
    },
    isLeaving: () => leave.aborted,
    vitals: () => readVitals(home),
    leases: () => runner.leases(),
    spending: () => runner.spending(),
    onNews(news) {
      runner.hear(news);
      if (healthFile) writeFile(healthFile, "").catch((error) => report(messageOf(error)));
    },
    onAllowed: (lease, host) => runner.allow(lease, host),
    onHandBack: () => runner.interrupt(),
    // A server's own worker says nothing while all is well.
    onConnected: () => process.send || report(`Connected to ${url} with ${slots} slots.`),
    onRefused: (error) => stopping.abort(error),
    report,
  });
  const server = linkTo(connection, url, token, folder.key);
  const runner: JobRunner = new JobRunner({
    folder: folder.path,
    machine,
    sandboxes,
    server,
    snapshotIntervalMs: SNAPSHOT_INTERVAL_MS,
    report,
  });

  const active = new Set<Promise<void>>();
  const track = (task: Promise<void>) => {
    active.add(task);
    return task.finally(() => active.delete(task));
  };
  async function serveSlot(slot: number): Promise<void> {
    while (!leave.aborted) {
      const job = await connection.call("claim", { slot }).catch(async (error) => {
        if (error instanceof Refusal) report(`The server refused a claim: ${error.message}`);
        await sleep(5_000, null, { ref: false });
      });
      if (!job) continue;
      const finished = track(runner.run(job));
      if (stop.aborted) runner.interrupt();
      await finished;
      // The server hears of a full disk only at the next housekeeping, and would send job after job until then.
      while (diskProblem() && !leave.aborted) await sleep(1_000, null, { ref: false });
    }
  }
  void track(runner.salvage()).then(() => {
    for (let slot = 0; slot < slots; slot++) void serveSlot(slot);
    void keepHouse({ diskProblem, prune: (maxIdleMs) => runner.prune(maxIdleMs), onChange, report, stop });
  });

  const letSleep = keepAwake({ isBusy: () => active.size > 0, report });
  const idle = async () => {
    while (active.size > 0) await Promise.all(active);
  };

  await leaving;
  // Sent ahead of every finish. If the server is away, it has forgotten the claims anyway.
  connection.call("withdraw", null).catch(() => {});
  if (!stop.aborted && active.size > 0) {
    report("Finishing the running jobs. Send the signal again to hand them back now.");
    await Promise.race([stopped, idle()]);
  }
  stopping.abort();
  connection.stopWaiting();
  runner.interrupt();
  const windDown = async () => {
    await idle();
    letSleep();
    connection.close();
    await runner.rest();
    folder.release();
    return true;
  };
  return Promise.race([windDown(), sleep(SHUTDOWN_LIMIT_MS, false, { ref: false })]);
}
