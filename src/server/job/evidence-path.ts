import { join } from "node:path";
import type { Config } from "../config";

export function evidenceFolder(config: Config, jobId: string): string {
  return join(config.home, "evidence", jobId);
}

/** Named by number, so that no name which a check chose reaches the file system. */
export function evidencePath(config: Config, jobId: string, index: number): string {
  return join(evidenceFolder(config, jobId), String(index));
}
