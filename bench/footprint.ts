// What Ralph Fleet costs to start, to keep running and to open on a phone. docs/benchmarks.md has the method.
import { setTimeout as sleep } from "node:timers/promises";
import { checkout } from "../tests/browser/run-fixtures/checkout";
import { startRun, startScriptedServer } from "../tests/browser/run-fixtures/runs";
import { openBrowser, runProgram, startServer, type TestServer, temporaryFolder } from "../tests/support";
import { openOnPhone, PHONE } from "./footprint/phone";
import { total, usageByProgram } from "./footprint/usage";
import { choose, inScratch, median, report, startTable } from "./harness";

const ROUNDS = Number(process.env.ROUNDS ?? 5);
const SETTLE_MS = 30_000;
const IDLE_MS = 60_000;
const LONG_MESSAGE =
  "The totals were rounded once for each line, which loses a cent on **some carts**. I now round the sum in " +
  "`src/cart.js`, and will add a test with three items at a third of a dollar before I go on to the discounts.";

const spread = (figures: number[]) => `${median(figures).toFixed(0)} ms (worst ${Math.max(...figures).toFixed(0)})`;

async function timed<Result>(work: () => Promise<Result>): Promise<[number, Result]> {
  const started = performance.now();
  const result = await work();
  return [performance.now() - started, result];
}

/** With a run of six stories, some landed and some stuck. */
async function withRun(use: (server: TestServer, run: Awaited<ReturnType<typeof startRun>>) => Promise<void>) {
  const server = await startScriptedServer();
  try {
    const run = await startRun(server, checkout);
    await run.reaches("needs_attention", 120_000);
    await use(server, run);
  } finally {
    await server.stop();
  }
}

async function timeStart(home: string) {
  const [ms, server] = await timed(() => startServer({ home }));
  try {
    const health = await fetch(`${server.url}/api/health`);
    if (!health.ok) throw new Error(`The server takes no runs: ${await health.text()}`);
    return { ms, cpuMs: total(Object.values(usageByProgram(server))).cpuMs };
  } finally {
    await server.stop();
  }
}

async function reportIdle(server: TestServer, when: string): Promise<void> {
  const before = usageByProgram(server);
  const [ms] = await timed(() => sleep(IDLE_MS));
  const after = usageByProgram(server);
  const usages = (["server", "worker", "Postgres"] as const).map((name) => ({
    name,
    pssMb: Math.max(before[name].pssMb, after[name].pssMb),
    rssMb: Math.max(before[name].rssMb, after[name].rssMb),
    cpuMs: after[name].cpuMs - before[name].cpuMs,
  }));
  for (const { name, pssMb, rssMb, cpuMs } of [...usages, { name: "together", ...total(usages) }]) {
    const figures = `${pssMb.toFixed(0)} MB (RSS ${rssMb.toFixed(0)}), ${((100 * cpuMs) / ms).toFixed(2)}% of a core`;
    report(`Idle, ${when}: ${name}`, figures, name === "together" ? "400 MB, 1%" : "");
  }
}

const BENCHMARKS: Record<string, () => Promise<void>> = {
  async start() {
    const homes = Array.from({ length: ROUNDS }, () => temporaryFolder("data"));
    for (const what of ["The first start, which creates the database", "A later start"]) {
      const starts = [];
      for (const home of homes) starts.push(await timeStart(home));
      const cpuMs = median(starts.map((start) => start.cpuMs));
      report(what, `${spread(starts.map(({ ms }) => ms))}, ${cpuMs.toFixed(0)} ms of CPU`, "3,000 ms");
    }
  },

  status: () =>
    withRun(async (server, run) => {
      const [bare, status]: [number[], number[]] = [[], []];
      for (let round = 0; round < 6 * ROUNDS; round++) {
        bare.push((await timed(() => runProgram(process.execPath, ["-e", "0"])))[0]);
        const [ms, { stdout, stderr }] = await timed(() => server.cli(["status"], { cwd: run.repository }));
        if (!stdout.includes("US-001")) throw new Error(`The status lacks the stories:\n${stdout}${stderr}`);
        status.push(ms);
      }
      const ratio = (median(status) / median(bare)).toFixed(2);
      report("`ralph-fleet status`", `${spread(status)}, ${ratio} times \`node -e 0\` at ${spread(bare)}`, "4 times");
    }),

  phone: () =>
    withRun(async (server, stuck) => {
      const script = { "*": [[{ say: "I will read the cart first." }, { say: LONG_MESSAGE }, { sleepMs: 600_000 }]] };
      const working = await startRun(server, { stories: [{ id: "US-001", title: "Round the total" }], script });
      await working.firstIteration("US-001");
      const { context, errors, close } = await openBrowser(server, PHONE);
      try {
        for (const [what, { path }] of Object.entries({ "needs a person": stuck, "is at work": working })) {
          const loads = [];
          for (let round = 0; round < ROUNDS; round++) loads.push(await openOnPhone(context, path));
          const painted = `${spread(loads.map(({ paintMs }) => paintMs))}: "${loads[0]?.text.slice(0, 30)}…"`;
          report(`A run that ${what}, on a phone: largest paint`, painted, "2,000 ms");
          const kilobytes = median(loads.map((load) => load.kilobytes)).toFixed(0);
          report("The same, until it is live", `${spread(loads.map(({ liveMs }) => liveMs))}, ${kilobytes} kB`, "");
        }
        if (errors.length > 0) throw new Error(`The console has errors:\n${errors.join("\n")}`);
      } finally {
        await close();
        await working.abort();
      }
    }),

  idle: () =>
    withRun(async (server, run) => {
      const { page, close } = await openBrowser(server);
      try {
        for (const path of ["/", "/projects", "/insights", "/settings", run.path]) {
          await page.goto(path);
          await page.getByRole("status", { name: "Connection: Live" }).waitFor();
        }
      } finally {
        await close();
      }
      await sleep(SETTLE_MS);
      // Some time after the last work, V8 collects its garbage once.
      await reportIdle(server, "first minute");
      await reportIdle(server, "second minute");
    }),
};

const parts = choose(BENCHMARKS, process.argv.slice(2));
await inScratch(async () => {
  startTable("Work", "Measured", "Target");
  for (const part of parts) await part();
});
