import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";

/** A Unix socket's path may have 103 bytes on macOS. This leaves room for our names below the folder. */
const LONGEST_FOLDER_BYTES = 70;

/** The folder's own path if sockets can be reached under it; else a link to it, which lasts as long as the process. */
export function shortPathTo(folder: string): string {
  if (Buffer.byteLength(folder) <= LONGEST_FOLDER_BYTES) return folder;
  // Not os.tmpdir(), which may be just as long.
  const holder = mkdtempSync("/tmp/ralph-fleet-");
  process.once("exit", () => rmSync(holder, { recursive: true, force: true }));
  const link = join(holder, "data");
  symlinkSync(folder, link);
  return link;
}
