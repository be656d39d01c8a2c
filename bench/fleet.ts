// npm run bench -- fleet [--slots N] [--seconds N]. See docs/benchmarks.md.
import assert from "node:assert/strict";
import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { prdOf } from "../tests/engine/scenario";
import { makeRepository, type TestServer } from "../tests/support";
import { LINES_PER_SECOND } from "./fleet/simulated-worker";
import { inScratch, percentile, withServer } from "./harness";

const option = (byDefault: string) => ({ type: "string", default: byDefault }) as const;
const { values } = parseArgs({ options: { slots: option("500"), seconds: option("30") } });
const [slots, seconds] = [Number(values.slots), Number(values.seconds)];
/** Each has a run of its own, and a worker has as many slots as a run has stories. */
const VIEWERS = 50;
const perRun = slots / VIEWERS;
assert.ok(Number.isInteger(perRun) && perRun > 0, `--slots takes a multiple of ${VIEWERS}.`);

function summarise(samples: number[]): string {
  const at = (share: number) => Math.round(percentile(samples, share));
  return `median ${at(0.5)} ms, p95 ${at(0.95)} ms, p99 ${at(0.99)} ms, slowest ${at(1)} ms, of ${samples.length}`;
}

function usageOf(pid: number) {
  const [time = "", kilobytes] = execFileSync("ps", ["-o", "time=,rss=", "-p", String(pid)], { encoding: "utf8" })
    .trim()
    .split(/\s+/);
  const cpuSeconds = time.split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
  return { cpuSeconds, megabytes: Math.round(Number(kilobytes) / 1024) };
}

/** A part of the load, in a process of its own, so that no part waits for another's event loop. */
function startPart(name: string, input: object) {
  const child = fork(new URL(`./fleet/${name}.ts`, import.meta.url), [JSON.stringify(input)]);
  child.on("exit", (code) => assert.equal(code, 0, `The ${name} failed`));
  return {
    pid: child.pid ?? 0,
    tell: (word: string) => child.send(word),
    hear: async () => (await once(child, "message"))[0],
  };
}

async function startRuns({ api }: TestServer): Promise<string[]> {
  const stories = Array.from({ length: perRun }, (_, at) => `S${at}`);
  const { id: projectId } = await api.project.add.mutate({ source: makeRepository({ "prd.json": prdOf(stories) }) });
  const settings = { agentCommand: "true", checks: [], parallel: perRun };
  const runs = [];
  for (let number = 0; number < VIEWERS; number++) {
    const input = { projectId, prds: [{ path: "prd.json" }], settings, branch: `ralph/bench-${number}` };
    runs.push((await api.run.start.mutate(input)).run.id);
  }
  return runs;
}

/** Pauses and resumes one run after another, ten controls a second. A pause lets running agents go on. */
async function timeControls({ api }: TestServer, runs: string[]): Promise<number[]> {
  const times = [];
  for (let turn = 0, until = Date.now() + seconds * 1_000; Date.now() < until; turn++) {
    for (const control of [api.run.pause, api.run.resume]) {
      const started = performance.now();
      await control.mutate({ run: runs[turn % runs.length] });
      times.push(performance.now() - started);
      await sleep(100);
    }
  }
  return times;
}

async function measure(server: TestServer): Promise<void> {
  const { api } = server;
  const runs = await startRuns(server);
  const { secret } = await api.workerToken.create.mutate({ name: "bench" });
  const workers = startPart("workers", { url: server.url, token: secret, count: VIEWERS, slots: perRun });
  console.log(`${slots} slots were printing ${await workers.hear()} ms after their workers joined.`);
  const viewers = startPart("viewers", { url: server.url, token: server.token, runs });
  await viewers.hear();
  await sleep(2_000);

  const parts = { server: server.pid, "simulated workers": workers.pid, viewers: viewers.pid };
  const before = Object.values(parts).map(usageOf);
  viewers.tell("measure");
  const controls = await timeControls(server, runs);
  viewers.tell("enough");
  const after = Object.values(parts).map(usageOf);
  const ending = workers.hear();
  for (const run of runs) await api.run.stop.mutate({ run, force: true });
  const printed = new Map<string, number>(await ending);
  viewers.tell("end");
  const { delays, seen } = await viewers.hear();

  for (const [jobId, count] of printed) {
    const numbers = [];
    while (numbers.length < count) {
      const { lines } = await api.log.lines.query({ jobId, from: numbers.length, count: 2_000 });
      assert.ok(lines.length > 0, `${jobId} has lost lines`);
      numbers.push(...lines.map(({ text }) => Number(text.split(" ")[1])));
    }
    assert.deepEqual(
      numbers,
      Array.from({ length: count }, (_, at) => at + 1),
    );
    assert.equal(seen[jobId], count, `The viewer of ${jobId} missed its end`);
  }
  const total = [...printed.values()].reduce((sum, count) => sum + count);
  console.log(`All ${total} lines are stored, in order, at ${slots * LINES_PER_SECOND} a second.`);
  console.log(`From line to viewer: ${summarise(delays)}`);
  console.log(`Controls: ${summarise(controls)}`);
  for (const [at, name] of Object.keys(parts).entries()) {
    const share = Math.round((100 * (after[at].cpuSeconds - before[at].cpuSeconds)) / seconds);
    console.log(`The ${name}: ${share}% of a core, ${after[at].megabytes} MB`);
  }
}

await inScratch(() => withServer(0, measure));
