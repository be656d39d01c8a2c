import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { io } from "socket.io-client";
import { isAtRest } from "@/core/statuses";
import { DONE, prdOf, watchRun } from "../engine/scenario";
import { makeRepository, waitFor } from "../support";
import type { Cluster } from "./cluster";

const LINES = 8;
/** Each agent leaves this behind. The agent itself ends within seconds, even if its worker has lost track of it. */
export const LEFTOVER = "sleep 987654";
const AGENT = `set -e; ${LEFTOVER} >/dev/null 2>&1 &
for n in $(seq ${LINES}); do echo "line $n"; sleep 0.125; done
echo "$RALPH_STORY_ID" > "$RALPH_STORY_ID.txt"; ${DONE}`;
const OUTPUT = [...Array.from({ length: LINES }, (_, at) => `line ${at + 1}`), "<promise>COMPLETE</promise>"];
/** Three chains of two. */
const STORIES = ["A", "B", "C"].flatMap((id) => [{ id }, { id: `${id}2`, dependsOn: [id] }]);
const SETTINGS = { agentCommand: AGENT, checks: [{ command: "ls > listing && test -s listing" }] };
const PROJECTS = 2;

/** A line is shown to viewers when it is acknowledged to its worker. */
function watchOutput({ url, token }: Cluster) {
  const seen = new Map<string, Map<number, string>>();
  const socket = io(url, { auth: { token }, transports: ["websocket"], reconnectionDelayMax: 300 });
  const watch = (jobId: string) => socket.emit("log:watch", jobId);
  socket.on("connect", () => [...seen.keys()].slice(-50).forEach(watch));
  socket.on("log:grew", ({ jobId, lineCount, tail }) => {
    for (const [at, { text }] of tail.entries()) seen.get(jobId).set(lineCount - tail.length + at, text);
  });
  function follow(jobId: string) {
    if (seen.has(jobId)) return;
    socket.emit("log:unwatch", [...seen.keys()].at(-50) ?? "");
    seen.set(jobId, new Map());
    watch(jobId);
  }
  return { seen, follow, close: () => socket.close() };
}

/** Keeps one run going in each project. */
export async function startWorkload(cluster: Cluster) {
  const { api } = cluster;
  const viewer = watchOutput(cluster);
  const projectIds = [];
  for (let number = 0; number < PROJECTS; number++) {
    const source = makeRepository({ "prd.json": prdOf(STORIES) });
    projectIds.push((await api.project.add.mutate({ source })).id);
  }
  /** The server is asked each time, as a start whose answer was lost may have been stored. */
  async function listRuns(cursor?: string) {
    const { runs, nextCursor } = await api.run.list.query({ limit: 100, cursor });
    return nextCursor ? [...runs, ...(await listRuns(nextCursor))] : runs;
  }
  let [isEnding, starts] = [false, 0];

  async function tend() {
    for (const { jobs } of await api.worker.list.query({})) for (const { id } of jobs) viewer.follow(id);
    const moving = (await listRuns()).filter(({ status }) => status !== "completed");
    for (const { name, status, reason } of moving)
      if (isAtRest(status)) cluster.problems.push(`${name} is ${status}: ${reason}`);
    const projectId = projectIds.find((id) => !moving.some((run) => run.projectId === id));
    if (!projectId || isEnding) return;
    const input = { projectId, prds: [{ path: "prd.json" }], settings: SETTINGS, branch: `ralph/chaos-${++starts}` };
    await api.run.start.mutate(input);
  }
  // A request fails whenever it meets a fault.
  const tending = (async () => {
    while (!isEnding)
      await tend().then(
        () => sleep(250),
        () => sleep(250),
      );
  })();

  return {
    listRuns,
    /** Starts no more runs, and resolves to all of them once they are at rest. */
    async finish() {
      isEnding = true;
      await tending;
      const atRest = (runs) => runs.every(({ status }) => isAtRest(status)) && runs;
      const runs = await waitFor(async () => atRest(await listRuns()), { timeoutMs: 120_000, intervalMs: 250 });
      viewer.close();
      return runs;
    },
    seen: viewer.seen,
  };
}

/** Throws unless the run kept every promise. Returns what it looked at. */
export async function verifyRun(cluster: Cluster, run, seen: Map<string, Map<number, string>>) {
  const { hub, subjects, actions } = watchRun(cluster, run);
  const ids = STORIES.map(({ id }) => id).sort();
  assert.equal(run.status, "completed", `${run.name} is ${run.status}: ${run.reason}`);
  await waitFor(() => hub("rev-parse", `refs/heads/${run.branch}`) === run.head, { timeoutMs: 10_000 });
  assert.deepEqual((await subjects()).sort(), ids.map((id) => `feat: ${id} - Story ${id}`).sort());
  for (const id of ids) assert.equal(hub("show", `${run.head}:${id}.txt`), id);
  assert.equal((await actions()).filter((action) => action === "story.landed").length, ids.length);

  const jobs = await cluster.api.run.jobs.query({ run: run.id });
  let [seenLines, claims] = [0, 0];
  for (const { id: jobId, status, iteration } of jobs) {
    assert.ok(status !== "running" && status !== "queued", `${jobId} is still ${status}`);
    const { lines, lineCount } = await cluster.api.log.lines.query({ jobId, from: 0, count: 2_000 });
    assert.equal(lines.length, lineCount, `The log of ${jobId} has a hole`);
    for (const [at, text] of seen.get(jobId) ?? []) assert.equal(lines[at]?.text, text, `Line ${at} of ${jobId}`);
    seenLines += seen.get(jobId)?.size ?? 0;
    const printed = lines.filter(({ stream }) => stream === "stdout").map(({ text }) => text);
    const isClaimed = iteration && (await cluster.api.evidence.job.query({ jobId })).iteration.outcome === "claimed";
    claims += Number(isClaimed);
    const expected = isClaimed ? OUTPUT : OUTPUT.slice(0, printed.length);
    if (iteration) assert.deepEqual(printed, expected, `The output of ${jobId}`);
  }
  assert.ok(claims >= ids.length, `${run.name} has only ${claims} iterations that claimed a story`);
  return {
    stories: ids.length,
    jobs: jobs.length,
    lost: jobs.filter(({ status }) => status === "lost").length,
    seenLines,
  };
}
