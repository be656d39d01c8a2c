import { setTimeout as sleep } from "node:timers/promises";
import { formatDuration } from "@/core/format";
import { Unreachable } from "../failures";
import { ensureLocalServer } from "./background";
import { type Server, serverAt } from "./connect";
import { requestJson } from "./http";
import { findLocalServer } from "./local";

const PATIENCE_MS = 5 * 60_000;
/** Whoever killed the server, or supervises it, gets to start it again first. */
const RESTART_AFTER_MS = 5_000;
const POLL_MS = 250;

/** Waits for a lost server. A local one that died is started again; one that a person stopped is not. */
export async function reconnect(server: Server, minSlots: number): Promise<void> {
  const { home } = server;
  const lostAt = Date.now();
  while (Date.now() - lostAt < PATIENCE_MS) {
    await sleep(POLL_MS);
    if (home === null) {
      if (await answers(server.url)) return;
      continue;
    }
    const { state } = await findLocalServer(home);
    if (state === "ready" || (state === "dead" && Date.now() - lostAt > RESTART_AFTER_MS)) {
      Object.assign(server, serverAt(await ensureLocalServer(home, minSlots), home));
      return;
    }
  }
  throw new Error(`The server has been away for ${formatDuration(PATIENCE_MS)}. The run goes on when it is back.`);
}

async function answers(url: string): Promise<boolean> {
  try {
    await requestJson(`${url}/api/health`, { timeoutMs: 10_000 });
    return true;
  } catch (error) {
    if (error instanceof Unreachable) return false;
    throw error;
  }
}
