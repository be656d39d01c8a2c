import { rmSync } from "node:fs";
import { loadavg } from "node:os";
import { startServer, type TestServer, temporaryFolder } from "../tests/support";

export function percentile(figures: number[], share: number): number {
  return figures.toSorted((a, b) => a - b)[Math.ceil(figures.length * share) - 1] ?? Number.NaN;
}

export const median = (figures: number[]) => percentile(figures, 0.5);

/** Prints a row of a Markdown table. */
export const report = (...cells: (string | number)[]) => console.log(`| ${cells.join(" | ")} |`);

export function startTable(...headings: string[]): void {
  report(...headings);
  report(...headings.map(() => "---"));
}

/** All that the work puts in temporary folders is removed afterwards. */
export async function inScratch(work: (scratch: string) => Promise<void>): Promise<void> {
  const scratch = temporaryFolder("ralph-bench");
  process.env.RALPH_TEST_ROOT = scratch;
  try {
    await work(scratch);
    console.log(`\nLoad average at the end: ${loadavg()[0]?.toFixed(1)}`);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

export async function withServer<Result>(
  slots: number,
  use: (server: TestServer) => Promise<Result>,
  env: Record<string, string> = {},
): Promise<Result> {
  const server = await startServer({ slots, env });
  try {
    return await use(server);
  } finally {
    await server.stop();
  }
}

/** The named parts, or all of them. */
export function choose<Part>(parts: Record<string, Part>, names: string[]): Part[] {
  return (names.length > 0 ? names : Object.keys(parts)).map((name) => {
    const part = parts[name];
    if (!part) throw new Error(`There is no benchmark "${name}". Choose from ${Object.keys(parts).join(", ")}.`);
    return part;
  });
}
