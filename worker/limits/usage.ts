import { statfsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { ifPresent, listFolder } from "../files";
import type { Usage } from "../sandbox/sandbox";

const IN_MEMORY_FOLDERS = ["tmp", "dev"];

/** Measures a box through its own /proc, which lists its processes and no others. `leader` is its process 1. */
export function usageOf(leader: number): Usage {
  const root = `/proc/${leader}/root`;
  const processes = listFolder(`${root}/proc`).filter((name) => /^\d+$/.test(name));
  async function sum(file: string, field: RegExp): Promise<number> {
    let bytes = 0;
    for (const id of processes) {
      const text = await readFile(`${root}/proc/${id}/${file}`, "latin1").catch(() => "");
      for (const [, kilobytes] of text.matchAll(field)) bytes += 1024 * Number(kilobytes);
    }
    return bytes;
  }
  return {
    processes: processes.length,
    async exceeds(maxBytes) {
      const folders = IN_MEMORY_FOLDERS.flatMap((name) => ifPresent(() => statfsSync(`${root}/${name}`)) ?? []);
      const inFiles = folders.reduce((total, { blocks, bfree, bsize }) => total + (blocks - bfree) * bsize, 0);
      if (inFiles + (await sum("status", /^(?:RssAnon|RssShmem|VmSwap):\s*(\d+)/gm)) <= maxBytes) return false;
      // That counts a page once for each process that shares it. This is exact, but slow.
      const shares = (name: string) => sum("smaps_rollup", new RegExp(`^(?:${name}):\\s*(\\d+)`, "gm"));
      return (await shares("Pss_Anon|SwapPss")) + Math.max(inFiles, await shares("Pss_Shmem")) > maxBytes;
    },
  };
}
