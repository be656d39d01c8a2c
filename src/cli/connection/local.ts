import { errorCode } from "@/node/files";
import { readOwnerToken, readServerFile } from "@/node/home";
import { Unreachable } from "../failures";
import type { Address } from "./api";
import { requestJson } from "./http";

const HEALTH_TIMEOUT_MS = 15_000;

export type LocalServer =
  | { state: "ready"; address: Address }
  | { state: "unready"; address: Address; problem: string }
  /** "dead": it was killed, and left its file behind. */
  | { state: "dead" | "absent" };

/** Looks for the server that owns the data folder. */
export async function findLocalServer(home: string): Promise<LocalServer> {
  const [file, token] = [readServerFile(home), readOwnerToken(home)];
  if (!file || !token) return { state: "absent" };
  // By now another program may have its port, and must not be sent the token.
  if (!isOwnProcess(file.pid)) return { state: "dead" };
  const address = { url: file.url, token };
  try {
    await requestJson(`${file.url}/api/health`, { timeoutMs: HEALTH_TIMEOUT_MS });
    return { state: "ready", address };
  } catch (error) {
    if (!(error instanceof Unreachable)) throw error;
    return errorCode(error.cause) === "ECONNREFUSED"
      ? { state: "dead" }
      : { state: "unready", address, problem: error.message };
  }
}

function isOwnProcess(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
