import { median, percentile, report, startTable } from "../harness";
import { anyOf, type Case, drawScene, type Role, type Site } from "./scene";
import type { Size } from "./seed";

const LIMIT_MS = 100;
const LIMIT_RATIO = 2;
const KINDS = ["short", "usual", "long"];
/** Changes and commands take longer, and are not held to the target, so they get fewer. */
const SAMPLES: Record<string, number> = { mutation: 5, command: 3 };
const USUAL_SAMPLES = 20;

interface Times {
  /** The first call, which finds nothing loaded or cached. It is not among the samples. */
  first: number;
  median: number;
  p95: number;
}

export interface Result extends Record<Size, Times> {
  group: string;
  name: string;
  role: Role;
}

function summarise([first = 0, ...samples]: number[]): Times {
  return { first, median: median(samples), p95: percentile(samples, 0.95) };
}

/** The two installations take turns, so that whatever else the machine does falls on both. */
export async function measure(sites: Record<Size, Site>, { group, name, prepare }: Case, role: Role): Promise<Result> {
  const times: Record<Size, number[]> = { small: [], large: [] };
  for (let round = 0; round <= Number(process.env.SAMPLES ?? SAMPLES[group] ?? USUAL_SAMPLES); round++) {
    const kind = anyOf(KINDS);
    for (const size of ["small", "large"] as const) {
      const work = await prepare(drawScene(sites[size], role, kind));
      const started = performance.now();
      await work();
      times[size].push(performance.now() - started);
    }
  }
  return { group, name, role, small: summarise(times.small), large: summarise(times.large) };
}

const ratioOf = ({ small, large }: Result) => large.p95 / small.p95;
const isHeld = ({ group }: Result) => !(group in SAMPLES);
/** Above 1, a target is missed. */
const gapOf = (result: Result) =>
  Math.max(ratioOf(result) / LIMIT_RATIO, isHeld(result) ? result.large.p95 / LIMIT_MS : 0);

export function printTable(headings: string[], rows: (string | number)[][]): void {
  startTable(...headings);
  for (const row of rows) report(...row);
  console.log();
}

export function printResults(results: Result[]): void {
  const ms = (time: number) => time.toFixed(1);
  const sorted = results.toSorted((a, b) => gapOf(b) - gapOf(a));
  printTable(
    [
      "Kind",
      "Case (ms)",
      "As",
      "Small median",
      "Small p95",
      "Large median",
      "Large p95",
      "Ratio of p95",
      "Large first",
    ],
    sorted.map((result) => {
      const { group, name, role, small, large } = result;
      return [
        group,
        name,
        role,
        ...[small.median, small.p95, large.median, large.p95, ratioOf(result), large.first].map(ms),
      ];
    }),
  );
  printTable(
    ["Kind", "Cases", `p95 under ${LIMIT_MS} ms`, "p95 at most twice", "Median at most twice", "Slowest p95"],
    [...new Set(results.map(({ group }) => group))].map((group) => {
      const own = results.filter((result) => result.group === group);
      const slowest = own.reduce((worst, result) => (result.large.p95 > worst.large.p95 ? result : worst));
      return [
        group,
        own.length,
        own.filter(({ large }) => large.p95 < LIMIT_MS).length,
        own.filter((result) => ratioOf(result) <= LIMIT_RATIO).length,
        own.filter(({ small, large }) => large.median <= LIMIT_RATIO * small.median).length,
        `${ms(slowest.large.p95)} ms: ${slowest.name}`,
      ];
    }),
  );
}
