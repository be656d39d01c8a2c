import { messageOf } from "@/core/errors";
import { DAY_MS } from "@/core/time";
import type { Transaction } from "../database/client";
import { DeliveryError } from "./delivery";
import { vettedDispatcher } from "./guard";

const TIMEOUT_MS = 15_000;
const MAX_PAUSE_MS = DAY_MS;

/** The header holds seconds or a date. */
function readRetryAfter(header: string): number {
  const ms = Number.isNaN(Number(header)) ? Date.parse(header) - Date.now() : Number(header) * 1000;
  return Math.min(Math.ceil(ms) || 0, MAX_PAUSE_MS);
}

/** A POST to an address that a person gave. Errors name its host alone, since the rest is often the secret. */
export async function postJson(db: Transaction, url: string, body: string, headers: Record<string, string> = {}) {
  const { request } = (await import("undici")).default;
  const { host } = new URL(url);
  const dispatcher = await vettedDispatcher(db, url);
  const { statusCode: status, headers: answered } = await request(url, {
    method: "POST",
    headers: { "content-type": "application/json", "user-agent": "ralph-fleet", ...headers },
    body,
    dispatcher,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  })
    .then((response) => response.body.dump().then(() => response))
    .catch((error) => {
      throw new Error(`${host} could not be reached: ${messageOf(error) || error.code}`);
    })
    .finally(() => dispatcher.destroy());
  if (status < 300) return;
  if (status < 400) throw new DeliveryError(`${host} answered with a redirect, which is never followed.`, "never");
  const isPassing = status >= 500 || status === 408 || status === 429;
  const afterMs = readRetryAfter(String(answered["retry-after"] ?? 0));
  throw new DeliveryError(`${host} answered ${status}.`, isPassing ? { afterMs } : "never");
}
