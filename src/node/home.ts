import { chmodSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import envPaths from "env-paths";
import { messageOf, UserError } from "@/core/errors";
import { readIfPresent } from "./files";

export function dataFolder(): string {
  return resolve(process.env.RALPH_FLEET_HOME || envPaths("ralph-fleet", { suffix: "" }).data);
}

/** Makes the folder if need be, and closes it to other users. */
export function prepareDataFolder(home: string): void {
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    chmodSync(home, 0o700);
  } catch (error) {
    const advice = "Set RALPH_FLEET_HOME to a folder of your own.";
    throw new UserError("bad_input", `Cannot use ${home} as the data folder (${messageOf(error)}). ${advice}`);
  }
}

export function homePaths(home: string) {
  return {
    serverFile: join(home, "server.json"),
    /** Where a background server writes. */
    serverLog: join(home, "server.log"),
    ownerToken: join(home, "owner-token"),
    workerToken: join(home, "worker-token"),
    secretKey: join(home, "secret-key"),
  };
}

export interface ServerFile {
  pid: number;
  /** How to reach it from this machine. */
  url: string;
}

/** Written as soon as the server listens, which is before it is healthy. A killed server leaves it behind. */
export function readServerFile(home: string): ServerFile | null {
  const text = readIfPresent(homePaths(home).serverFile);
  return text === null ? null : JSON.parse(text);
}

export function readOwnerToken(home: string): string | null {
  return readIfPresent(homePaths(home).ownerToken)?.trim() ?? null;
}
