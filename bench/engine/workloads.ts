import { execFileSync } from "node:child_process";
import { git, makeRepository } from "../../tests/support";

/**
 * The agent of both tools. It reads its orders from the story's text in the prompt, and writes when it started and
 * when it was done into the story's file. It answers a runner's trial prompt and version query as well.
 */
export const AGENT = `#!/bin/sh
start=$(date +%s%N)
[ "$1" = --version ] && echo "2.1.0 (scripted)" && exit
set -- $(grep -o 'ORDERS [^ ]* [0-9.]* [0-9]*' | head -n 1)
[ -z "$2" ] && echo PREFLIGHT_OK && exit
[ "$3" = 0 ] || sleep "$3"
[ "$4" = 0 ] || yes 'The quick brown fox jumps over the lazy dog, as it has done ever since there have been typewriters.' | head -n "$4"
echo "$start $(date +%s%N)" > "out/$2"
echo '<promise>COMPLETE</promise>'
`;
export const OUTPUT_LINE =
  "The quick brown fox jumps over the lazy dog, as it has done ever since there have been typewriters.\n";

export interface Workload {
  stories: { id: string; seconds: number; lines?: number; dependsOn?: string[] }[];
  parallel: number;
  files?: number;
  check?: string;
}

const idOf = (index: number) => `US-${String(index + 1).padStart(4, "0")}`;

export function independent(count: number, seconds: number) {
  return Array.from({ length: count }, (_, index) => ({ id: idOf(index), seconds }));
}

/** Four chains of four stories. Chain n has its slow story at depth n. */
export function chains() {
  return Array.from({ length: 16 }, (_, index) => {
    const [chain, depth] = [Math.floor(index / 4), index % 4];
    return { id: idOf(index), seconds: chain === depth ? 3 : 0.5, dependsOn: depth === 0 ? [] : [idOf(index - 1)] };
  });
}

/** A new repository each time, so that neither tool has seen it. */
export function repositoryFor({ stories, files = 0 }: Workload): string {
  const userStories = stories.map(({ id, seconds, lines = 0, dependsOn = [] }) => ({
    id,
    title: `Write the file ${id}`,
    description: `ORDERS ${id} ${seconds} ${lines} .`,
    acceptanceCriteria: [`out/${id} exists`, "It holds two times"],
    priority: 1,
    passes: false,
    dependsOn,
  }));
  const sources = Array.from({ length: files }, (_, index) => [
    `src/part-${index % 100}/module-${index}.js`,
    `export const value${index} = ${index};\n`.repeat(30),
  ]);
  const repository = makeRepository({
    "prd.json": `${JSON.stringify({ name: "Bench", branchName: "ralph/bench", userStories }, null, 2)}\n`,
    "out/.keep": "",
    ".gitignore": ".ralph-tui/\n",
    ...Object.fromEntries(sources),
  });
  git(repository, "config", "user.name", "Bench");
  git(repository, "config", "user.email", "bench@example.com");
  // Packed, as a clone is.
  git(repository, "gc", "--quiet");
  // Or the disk would write the new repository while the clock runs.
  execFileSync("sync");
  return repository;
}

/** Each story's start and end in milliseconds, in order of start. Throws unless the branch has all of them. */
export function readTimes(repository: string, branch: string, { stories }: Workload) {
  const lines = git(repository, "grep", "-h", "", branch, "--", "out").split("\n");
  if (lines.length !== stories.length) throw new Error(`${branch} has ${lines.length} of ${stories.length} stories`);
  return lines
    .map((line) => line.split(" ").map((nanoseconds) => Number(BigInt(nanoseconds) / 1_000n) / 1_000))
    .map(([start = 0, end = 0]) => ({ start, end }))
    .sort((a, b) => a.start - b.start);
}
