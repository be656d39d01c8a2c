import { gitExit } from "../hub/git";
import type { Hub } from "../hub/hub";

/** Git calls a larger file binary, and so never holds it in memory to compare it. */
const BIG_FILES = ["-c", "core.bigFileThreshold=8m"];

/** Nothing in a repository gets to name a program for the server to run. */
export const PLAIN_DIFF = ["--no-ext-diff", "--no-textconv", "--no-color"];

/** The first `maxBytes` of a git command's output. Git is ended once there is more. */
export async function readGit(hub: Hub, args: string[], maxBytes: number): Promise<{ bytes: Buffer; cut: boolean }> {
  const git = hub.spawn([...BIG_FILES, ...args]);
  const parts: Buffer[] = [];
  let size = 0;
  git.stdout.on("data", (part: Buffer) => {
    if (size > maxBytes) return;
    parts.push(part);
    size += part.length;
    if (size > maxBytes) git.kill();
  });
  await gitExit(git).catch((error) => {
    if (size <= maxBytes) throw error;
  });
  return { bytes: Buffer.concat(parts).subarray(0, maxBytes), cut: size > maxBytes };
}
