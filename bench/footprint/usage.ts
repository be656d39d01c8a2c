import { readdirSync, readFileSync } from "node:fs";
import { descendantsOf, type TestServer } from "../../tests/support";

export interface Usage {
  /** Each shared page is divided among the processes that map it, so a sum counts it once. */
  pssMb: number;
  rssMb: number;
  cpuMs: number;
}

const TICK_MS = 10;

function usageOf(pid: number): Usage {
  const read = (file: string) => readFileSync(`/proc/${pid}/${file}`, "utf8");
  const memory = read("smaps_rollup");
  const megabytes = (name: string) => Number(new RegExp(`^${name}: +(\\d+)`, "m").exec(memory)?.[1]) * 0.001024;
  const [userOfEnded = 0, systemOfEnded = 0] = read("stat").split(") ")[1]?.split(" ").slice(13).map(Number) ?? [];
  const nanoseconds = readdirSync(`/proc/${pid}/task`).map((thread) =>
    Number.parseInt(read(`task/${thread}/schedstat`), 10),
  );
  return {
    pssMb: megabytes("Pss"),
    rssMb: megabytes("Rss"),
    cpuMs: nanoseconds.reduce((sum, each) => sum + each) / 1e6 + (userOfEnded + systemOfEnded) * TICK_MS,
  };
}

export function total(usages: Usage[]): Usage {
  const sum = (name: keyof Usage) => usages.reduce((all, usage) => all + usage[name], 0);
  return { pssMb: sum("pssMb"), rssMb: sum("rssMb"), cpuMs: sum("cpuMs") };
}

/** Of every process that the server has started. The CPU time includes that of those which have ended. */
export function usageByProgram({ pid }: TestServer) {
  const descendants = descendantsOf(pid);
  const worker = descendants
    .filter(({ command }) => / worker /.test(command))
    .flatMap((one) => [one, ...descendantsOf(one.pid, descendants)]);
  const postgres = descendants.filter(({ command }) => /postgres/.test(command));
  const helpers = descendants.filter((one) => !worker.includes(one) && !postgres.includes(one));
  const of = (processes: { pid: number }[]) => total(processes.map((one) => usageOf(one.pid)));
  return { server: of([{ pid }, ...helpers]), worker: of(worker), Postgres: of(postgres) };
}
