import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, renameSync, statfsSync, statSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "@/core/errors";
import { quote } from "@/core/shell";
import { ifPresent, listFolder } from "../files";
import type { Machine } from "../machine";
import type { Launcher } from "../sandbox/launcher";
import { Shell } from "../sandbox/shell";
import { WORK_RECORD } from "../workspace/project";
import { REMOVE } from "../workspace/scripts";
import { MEGABYTE } from "./job-limits";

const DEFAULT_MIN_FREE_MB = 512;

/** Why the worker takes no job, with the fix; null if there is room. */
export function findDiskProblem(folder: string, environment: Machine["environment"]): string | null {
  const given = environment.RALPH_FLEET_MIN_FREE_MB || String(DEFAULT_MIN_FREE_MB);
  if (!/^\d+$/.test(given)) throw new UserError("bad_input", `RALPH_FLEET_MIN_FREE_MB is "${given}", not a number.`);
  const disk = ifPresent(() => statfsSync(folder));
  if (!disk || disk.bavail * disk.bsize >= Number(given) * MEGABYTE) return null;
  return `The worker is low on disk: less than ${given} MB are free in ${folder}. It takes no job until there is room.`;
}

/** A project's folder is dated whenever one of its jobs ends. One with work that the hub lacks is never old. */
export function isDisused(projectFolder: string, maxIdleMs: number): boolean {
  const workspaces = ["confined", "unconfined"].flatMap((kind) =>
    listFolder(join(projectFolder, kind)).map((name) => join(projectFolder, kind, name)),
  );
  const usedAt = ifPresent(() => statSync(projectFolder).mtimeMs) ?? Date.now();
  return Date.now() - usedAt > maxIdleMs && !workspaces.some((folder) => existsSync(join(folder, WORK_RECORD)));
}

/** In one step, so that neither a crash nor a new job finds half of it. */
export function moveToTrash(workerFolder: string, folder: string): void {
  mkdirSync(join(workerFolder, "trash"), { recursive: true });
  renameSync(folder, join(workerFolder, "trash", randomUUID()));
}

export async function emptyTrash(workerFolder: string, unconfined: Launcher): Promise<void> {
  const trash = join(workerFolder, "trash");
  if (!existsSync(trash)) return;
  const environment = { PATH: unconfined.sandbox.environment.PATH ?? "" };
  const shell = new Shell(unconfined, { mounts: [], shown: [], network: false }, environment);
  await shell.run(`${REMOVE}\nremove ${quote(trash)}`).finally(() => shell.stop());
}
