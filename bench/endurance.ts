// Whether anything grows over thousands of iterations in a row. docs/benchmarks.md has the method.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { descendantsOf, git, makeRepository, type TestServer } from "../tests/support";

import { usageByProgram } from "./footprint/usage";
import { inScratch, median, report, startTable, withServer } from "./harness";

const ITERATIONS = Number(process.argv[2] ?? 5_000);
const SAMPLES = 10;
/** Each iteration lands a change, and the repository keeps its size. */
const AGENT = 'start=$(date +%s%N); cat >/dev/null; echo Working; echo "$start $(date +%s%N)" >times';

function diskMb(folder: string): string {
  // Files come and go while it counts, which it reports as a failure.
  const listing = execFileSync("sh", ["-c", 'du -sk "$0" 2>/dev/null || :', folder], { encoding: "utf8" });
  return (Number.parseInt(listing, 10) / 1_000).toFixed(1);
}

/** Between two iterations, so that no process comes or goes while they are counted. */
async function sample(server: TestServer, run: string): Promise<void> {
  await server.api.run.pause.mutate({ run });
  await sleep(2_000);
  const { iterations } = (await server.api.run.get.query({ run })).run;
  const processes = [{ pid: server.pid }, ...descendantsOf(server.pid)];
  const files = processes.reduce((sum, { pid }) => sum + readdirSync(`/proc/${pid}/fd`).length, 0);
  const memory = Object.values(usageByProgram(server)).map(({ pssMb }) => pssMb.toFixed(0));
  const disk = ["worker", "hubs", "postgres/base", "postgres/pg_wal"].map((name) => diskMb(join(server.home, name)));
  report(iterations, ...memory, processes.length, files, ...disk);
}

function readGaps(repository: string): number[] {
  const changes = git(repository, "log", "--reverse", "--patch", "--format=", "bench", "--", "times");
  const times = [...changes.matchAll(/^\+(\d+) (\d+)$/gm)].map(([, start, end]) => [Number(start), Number(end)]);
  if (times.length !== ITERATIONS) throw new Error(`${times.length} of ${ITERATIONS} iterations have landed`);
  return times.slice(1).map(([start = 0], index) => (start - (times[index]?.[1] ?? 0)) / 1e6);
}

async function endure(server: TestServer): Promise<void> {
  const cwd = makeRepository(Object.fromEntries(Array.from({ length: 50 }, (_, n) => [`src/${n}.js`, `// ${n}\n`])));
  const flags = ["--agent-command", AGENT, "--max-iterations", `${ITERATIONS}`, "--branch", "bench"];
  const started = await server.cli(["run", "--workflow", "bare", "Go on", ...flags, "--detach", "--json"], { cwd });
  if (started.code !== 0) throw new Error(started.stderr);
  const run: string = JSON.parse(started.stdout).id;
  const memory = ["Server MB", "Worker MB", "Postgres MB"];
  startTable("Iterations", ...memory, "Processes", "Open files", "Workspaces MB", "Hub MB", "Database MB", "WAL MB");
  for (let taken = 0; ; await sleep(1_000)) {
    const { status, iterations } = (await server.api.run.get.query({ run })).run;
    if (status !== "running" && status !== "queued") break;
    if (iterations < ((taken + 0.9) * ITERATIONS) / SAMPLES) continue;
    await sample(server, run);
    await server.api.run.resume.mutate({ run });
    taken++;
  }
  await server.cli(["fetch", run], { cwd });
  const gaps = readGaps(cwd);
  const hundreds = [gaps.slice(0, 100), gaps.slice(100, 200), gaps.slice(-100)];
  const [first, second, last] = hundreds.map((hundred) => `${median(hundred).toFixed(0)} ms`);
  console.log(`\nMedian gap: ${first} in the first hundred, ${second} in the second, ${last} in the last.`);
}

await inScratch(() => withServer(1, endure));
