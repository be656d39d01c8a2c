import { join } from "node:path";
import type { Config } from "../config";

/** Named by number, so that no name which a check chose reaches the file system. */
export function evidencePath(config: Config, jobId: string, index: number): string {
  return join(config.home, "evidence", jobId, String(index));
}
