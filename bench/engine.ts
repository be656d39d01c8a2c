// Ralph Fleet beside ralph-tui, on the same scripted agent. docs/benchmarks.md has the method.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { COMPLETION_MARKER } from "@/core/claim";
import { temporaryFolder, writeFiles } from "../tests/support";
import { countStoredBytes, runFleet, withServer } from "./engine/fleet";
import { installPeer, PEER_VERSION, runPeer } from "./engine/ralph-tui";
import { AGENT, chains, independent, OUTPUT_LINE, type Workload } from "./engine/workloads";

const { values, positionals } = parseArgs({
  options: { rounds: { type: "string", default: "3" }, alone: { type: "boolean" } },
  allowPositionals: true,
});
const scratch = temporaryFolder("ralph-bench");
process.env.RALPH_TEST_ROOT = scratch;
writeFiles(scratch, { claude: AGENT });

const median = (figures: number[]) => figures.toSorted((a, b) => a - b)[Math.floor(figures.length / 2)] ?? Number.NaN;
const peer = async (workload: Workload, tuned = true) =>
  values.alone ? null : runPeer(join(scratch, "claude"), workload, { tuned });

async function repeat(measure: () => Promise<number | undefined>): Promise<number[]> {
  const figures = [];
  for (let round = 0; round < Number(values.rounds); round++) figures.push((await measure()) ?? Number.NaN);
  return figures;
}

function report(work: string, ours: string, theirs: string, verdict: string): void {
  console.log(`| ${work} | ${ours} | ${theirs} | ${verdict} |`.replace(/NaN[^|]*/g, "- "));
}

async function race(work: string, workload: Workload, target: string): Promise<void> {
  const ours = await withServer(workload.parallel, (server) =>
    repeat(async () => (await runFleet(server, workload)).seconds),
  );
  const theirs = median(await repeat(async () => (await peer(workload))?.seconds));
  const all = ours.map((seconds) => seconds.toFixed(2)).join(", ");
  report(
    work,
    `${median(ours).toFixed(2)} s (${all})`,
    `${theirs.toFixed(2)} s`,
    `${(theirs / median(ours)).toFixed(2)}x; ${target}`,
  );
}

function medianGap(times: { start: number; end: number }[] = []): number {
  return median(times.slice(1).map(({ start }, index) => start - (times[index]?.end ?? 0)));
}

const inOrder = (count: number): Workload => ({ stories: independent(count, 0), parallel: 1 });
const gapAt20 = () =>
  withServer(1, async (server) =>
    median(await repeat(async () => medianGap((await runFleet(server, inOrder(20))).times))),
  );

const BENCHMARKS: Record<string, () => Promise<void>> = {
  chains: () => race("4 chains of 4 stories, 4 slots", { stories: chains(), parallel: 4 }, "target 2.5x"),
  checked: () =>
    race(
      "the same, with a 1 s check (ralph-tui runs none)",
      { stories: chains(), parallel: 4, check: "sleep 1" },
      "no target",
    ),
  large: () =>
    race(
      "24 stories of 1 s, 5,000 files, 8 slots",
      { stories: independent(24, 1), parallel: 8, files: 5_000 },
      "target 3x",
    ),
  tiny: () =>
    race("24 stories of 1 s, tiny repository, 4 slots", { stories: independent(24, 1), parallel: 4 }, "target 1x"),
  async gap() {
    const ours = await gapAt20();
    const [byDefault, tuned] = [
      medianGap((await peer(inOrder(20), false))?.times),
      medianGap((await peer(inOrder(20)))?.times),
    ];
    const theirs = `${byDefault.toFixed(0)} ms by default, ${tuned.toFixed(0)} ms tuned`;
    report(
      "gap between agents, 20 stories",
      `${ours.toFixed(0)} ms`,
      theirs,
      `${(byDefault / ours).toFixed(1)}x its default; target 10x`,
    );
  },
  async long() {
    const short = await gapAt20();
    const { times } = await withServer(1, (server) => runFleet(server, inOrder(2_000)));
    const [all, last] = [medianGap(times), medianGap(times.slice(-100))];
    const verdict = `${(all / short).toFixed(2)} (last 100: ${(last / short).toFixed(2)}) of ${short.toFixed(0)} ms at 20; target 1.5 at most`;
    report(
      "gap between agents, 2,000 stories",
      `${all.toFixed(0)} ms (last 100: ${last.toFixed(0)} ms)`,
      "not run",
      verdict,
    );
  },
  async output() {
    const lines = 200_000_000 / OUTPUT_LINE.length;
    const workload = { stories: [{ id: "US-001", seconds: 0, lines }], parallel: 1 };
    const [ours, stored] = await withServer(1, async (server) => {
      const result = await runFleet(server, workload);
      return [result, await countStoredBytes(server, result.run)] as const;
    });
    const lost = lines * OUTPUT_LINE.length + COMPLETION_MARKER.length + 1 - stored;
    const theirs = `${((await peer(workload))?.megabytes ?? Number.NaN).toFixed(0)} MB at its peak`;
    report(
      "200 MB of output",
      `grew by ${ours.megabytes.toFixed(0)} MB, in ${ours.seconds.toFixed(1)} s`,
      theirs,
      `${lost} bytes lost; target under 100 MB`,
    );
  },
};

try {
  const unknown = positionals.find((name) => !(name in BENCHMARKS));
  if (unknown)
    throw new Error(`There is no benchmark "${unknown}". Choose from ${Object.keys(BENCHMARKS).join(", ")}.`);
  if (!values.alone) installPeer();
  console.log(`| Work | Ralph Fleet | ralph-tui ${PEER_VERSION} | Ratio |\n|---|---|---|---|`);
  for (const [name, run] of Object.entries(BENCHMARKS))
    if (positionals.length === 0 || positionals.includes(name)) await run();
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
