import { join } from "node:path";
import { parseArgs } from "node:util";
import { COMPLETION_MARKER } from "@/core/claim";
import { temporaryFolder, writeFiles } from "../tests/support";
import { countStoredBytes, runFleet } from "./engine/fleet";
import { installPeer, PEER_VERSION, runPeer } from "./engine/ralph-tui";
import { AGENT, chains, independent, OUTPUT_LINE, type Workload } from "./engine/workloads";
import { choose, inScratch, median, report, startTable, withServer } from "./harness";

const { values, positionals } = parseArgs({
  options: { rounds: { type: "string", default: "3" }, alone: { type: "boolean" } },
  allowPositionals: true,
});

async function peer(workload: Workload, tuned = true) {
  if (values.alone) return null;
  const folder = temporaryFolder("agent");
  writeFiles(folder, { claude: AGENT });
  return runPeer(join(folder, "claude"), workload, { tuned });
}

async function repeat(measure: () => Promise<number | undefined>): Promise<number[]> {
  const figures = [];
  for (let round = 0; round < Number(values.rounds); round++) figures.push((await measure()) ?? Number.NaN);
  return figures;
}

function compare(...cells: string[]): void {
  report(...cells.map((cell) => cell.replace(/NaN.*/, "-")));
}

async function race(work: string, workload: Workload, target: string): Promise<void> {
  const ours = await withServer(workload.parallel, (server) =>
    repeat(async () => (await runFleet(server, workload)).seconds),
  );
  const theirs = median(await repeat(async () => (await peer(workload))?.seconds));
  const all = ours.map((seconds) => seconds.toFixed(2)).join(", ");
  compare(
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
    compare(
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
    compare(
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
    compare(
      "200 MB of output",
      `grew by ${ours.megabytes.toFixed(0)} MB, in ${ours.seconds.toFixed(1)} s`,
      theirs,
      `${lost} bytes lost; target under 100 MB`,
    );
  },
};

const parts = choose(BENCHMARKS, positionals);
if (!values.alone) installPeer();
startTable("Work", "Ralph Fleet", `ralph-tui ${PEER_VERSION}`, "Ratio");
await inScratch(async () => {
  for (const part of parts) await part();
});
