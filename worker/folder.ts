import { randomUUID } from "node:crypto";
import { closeSync, constants, mkdirSync, openSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ifPresent, listFolder, readRecord, writeRecord } from "./files";
import { makeFifos } from "./sandbox/pipes";

export interface WorkerFolder {
  path: string;
  /** The secret from which the server derives the worker's id. */
  key: string;
  release(): void;
}

/**
 * A holder keeps a FIFO of its own open, which others can test for. Unlike a file with a process id, that is released
 * by the kernel and means the same in every container.
 */
function tryLock(folder: string): (() => void) | null {
  const holders = join(folder, "lock");
  mkdirSync(holders, { recursive: true, mode: 0o700 });
  const own = join(holders, randomUUID());
  makeFifos([own]);
  const held = ifPresent(() => openSync(own, constants.O_RDONLY | constants.O_NONBLOCK));
  if (held === null) return null;
  const release = () => {
    closeSync(held);
    rmSync(own, { force: true });
  };
  for (const other of listFolder(holders).map((name) => join(holders, name))) {
    if (other === own) continue;
    const probe = ifPresent(() => openSync(other, constants.O_WRONLY | constants.O_NONBLOCK));
    if (probe !== null) {
      closeSync(probe);
      release();
      return null;
    }
    rmSync(other, { force: true });
  }
  return release;
}

/** Takes `worker` in the data folder, waiting up to `waitMs` for its holder; else `worker-2`, and so on. */
export async function takeFolder(dataFolder: string, waitMs: number): Promise<WorkerFolder> {
  const deadline = Date.now() + waitMs;
  for (let number = 1; ; ) {
    const path = join(dataFolder, number === 1 ? "worker" : `worker-${number}`);
    const release = tryLock(path);
    if (release) {
      const key = readRecord<string>(join(path, "key.json")) ?? randomUUID();
      writeRecord(join(path, "key.json"), key);
      return { path, key, release };
    }
    if (Date.now() < deadline) await sleep(100);
    else number++;
  }
}
