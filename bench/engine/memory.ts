import { readFileSync } from "node:fs";

function residentMegabytes(pid: number): number {
  try {
    return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0) / 1024;
  } catch {
    return 0;
  }
}

/** Samples the processes' memory together until `stop`, which answers with the first and the highest figure. */
export function watchMemory(pids: number[]) {
  const sample = () => pids.reduce((sum, pid) => sum + residentMegabytes(pid), 0);
  const before = sample();
  let peak = before;
  const timer = setInterval(() => {
    peak = Math.max(peak, sample());
  }, 10);
  return {
    stop() {
      clearInterval(timer);
      return { before, peak };
    },
  };
}
