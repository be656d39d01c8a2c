import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { onTestFinished, vi } from "vitest";
import { DEFAULT_CONFINEMENT } from "@/core/network/settings";
import { logChunkSchema } from "@/protocol/log";
import { JobRunner } from "../../worker/jobs/job-runner";
import type { ServerLink } from "../../worker/link/server-link";
import { openSandboxes } from "../../worker/sandbox/sandboxes";
import { git as runGit, temporaryFolder, writeFiles } from "../support";
import { listProcesses } from "../support/processes";

const PLAIN_AGENT = {
  name: "command",
  model: null,
  flags: [],
  promptVia: "stdin",
  credential: null,
  budgetUsd: 1,
  prices: null,
};
const NO_EXTRAS = { services: [], files: [], submodules: [], lfsObjects: [] };

export const eventually = (check) => vi.waitFor(check, { timeout: 60_000 });

export const processesWith = (text) => listProcesses().filter(({ command }) => command.includes(text));

/** A number of seconds to sleep that no other process has in its command line. */
export const uniqueSleep = () => `sleep 600.${String(Math.random()).slice(2)}`;

/** The worker's job runner with real git and bubblewrap. A repository of the test's own plays the server's part. */
export function makeRig(
  files = {},
  { environment = (_root) => ({}), snapshotIntervalMs = 60_000, onEnd = onTestFinished } = {},
) {
  const root = temporaryFolder("worker");
  const [hub, dataFolder, userHome] = ["hub", "data", "user"].map((name) => join(root, name));
  for (const folder of [hub, dataFolder, userHome]) mkdirSync(folder);
  const gitBytes = (args, input) => execFileSync("git", args, { cwd: hub, input });
  const git = (...args) => runGit(hub, ...args);
  git("init", "-q", "-b", "main");
  const commit = (changes) => {
    writeFiles(hub, changes);
    git("add", "-Af");
    git("commit", "-q", "--allow-empty", "-m", "Change");
    return git("rev-parse", "HEAD");
  };
  commit({ "README.md": "hello\n", ...files });

  const jobs = new Map();
  const downloads: string[][] = [];
  const collect = async (upload) => {
    const body = upload();
    return Buffer.isBuffer(body) ? body : buffer(body);
  };
  const server: ServerLink = {
    appendLog: async (lease, chunks) => jobs.get(lease).chunks.push(...logChunkSchema.array().parse(chunks)),
    finish: async (lease, result) => Object.assign(jobs.get(lease), { result }),
    async downloadObjects(lease, haves, file) {
      const { job } = jobs.get(lease);
      downloads.push(haves);
      const revisions = [job.commit, job.base ?? job.commit, ...haves.map((have) => `^${have}`)];
      writeFileSync(file, gitBytes(["pack-objects", "--revs", "--stdout", "-q"], `${revisions.join("\n")}\n`));
    },
    async uploadSnapshot(lease, snapshot, pack) {
      gitBytes(["unpack-objects", "-q"], await collect(pack));
      jobs.get(lease).snapshots.push(snapshot);
    },
    downloadLfsObject: () => Promise.reject(new Error("The rig has no LFS objects.")),
    uploadLfsObject: () => Promise.reject(new Error("The rig keeps no LFS objects.")),
    uploadEvidence: async (lease, index, file) => jobs.get(lease).evidence.set(index, (await collect(file)).toString()),
  };
  const machine = { dataFolder, userHome, environment: { PATH: process.env.PATH, ...environment(root) } };
  const folder = join(dataFolder, "worker");
  const startRunner = () => {
    const sandboxes = openSandboxes(machine, folder);
    const runner = new JobRunner({ folder, machine, sandboxes, server, snapshotIntervalMs, report: () => {} });
    onEnd(() => runner.rest());
    return runner;
  };

  function start(fields) {
    const head = git("rev-parse", "HEAD");
    const common = { id: randomUUID(), lease: randomUUID(), projectId: "project", commit: head, shallow: [] };
    const job = { ...common, variables: [], setup: null, sandbox: true, ...NO_EXTRAS, ...fields(head) };
    job.confinement = { ...DEFAULT_CONFINEMENT, ...job.confinement };
    const state = {
      job,
      result: undefined,
      chunks: [],
      snapshots: [],
      evidence: new Map(),
      output: (stream?) =>
        Buffer.concat(state.chunks.filter((c) => !stream || c.stream === stream).map((c) => c.bytes)).toString(),
      changes: (snapshot = state.snapshots.at(-1)) =>
        git("diff-tree", "-r", "--name-status", `${snapshot}^`, snapshot)
          .replaceAll("\t", " ")
          .split("\n")
          .filter(Boolean),
      file: (path) => git("show", `${state.snapshots.at(-1)}:${path}`),
    };
    jobs.set(job.lease, state);
    return Object.assign(state, { done: rig.runner.run(job).then(() => state) });
  }

  const startAgent = (command, fields = {}) =>
    start((head) => ({
      ...{ kind: "iteration", base: head, mergeInProgress: false, branch: "ralph/test", ownedPaths: [] },
      ...{ setupMustPass: true, prompt: "Do the story.\n", context: {}, timeoutMs: 60_000, idleTimeoutMs: 60_000 },
      ...fields,
      agent: { ...PLAIN_AGENT, command, ...fields.agent },
    }));
  const toCheck = (check) => {
    const given = typeof check === "string" ? { command: check } : check;
    return { name: given.command, folder: ".", timeoutMs: 60_000, advisory: false, keep: [], retry: false, ...given };
  };
  const rig = {
    ...{ root, hub, dataFolder, userHome, machine, server, downloads, git, commit, startAgent, startRunner },
    runner: startRunner(),
    agent: (command, fields?) => startAgent(command, fields).done,
    checks: (checks, fields = {}) => start(() => ({ kind: "checks", checks: checks.map(toCheck), ...fields })).done,
  };
  return rig;
}
