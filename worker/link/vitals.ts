import { statfsSync } from "node:fs";
import { freemem, totalmem } from "node:os";
import type { Vitals } from "@/protocol/fleet";
import { ifPresent } from "../files";

/** The disk is the one that holds `folder`. */
export function readVitals(folder: string): Vitals {
  const { bavail = 0, blocks = 0, bsize = 0 } = ifPresent(() => statfsSync(folder)) ?? {};
  return {
    disk: { freeBytes: bavail * bsize, totalBytes: blocks * bsize },
    memory: { freeBytes: freemem(), totalBytes: totalmem() },
  };
}
