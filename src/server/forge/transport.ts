import type { RequestInit } from "undici";
import { messageOf, UserError } from "@/core/errors";
import { githubApiUrl } from "@/core/forge/address";
import { keepStart, oneLine } from "@/core/text";
import type { ForgeConnection } from "./connection";

const TIMEOUT_MS = 30_000;
const MAX_REDIRECTS = 5;
/** What GitHub asks for after a secondary limit that names no time. */
const DEFAULT_WAIT_MS = 60_000;

/** Every failed call of every client ends as this. */
export class ForgeError extends UserError {
  constructor(
    message: string,
    /** Null: there was no answer. */
    readonly status: number | null,
    /** Set for a rate limit. */
    readonly retryAfterMs: number | null = null,
  ) {
    super(retryAfterMs === null ? "bad_input" : "rate_limited", message);
  }

  /** Whether the same call may work later, with nobody's help. */
  get isPassing(): boolean {
    return this.status === null || this.status >= 500 || this.retryAfterMs !== null;
  }
}

/** For `.catch`: these statuses are an answer, which is null. */
export const nullIf =
  (...statuses: number[]) =>
  (error: unknown): null => {
    if (error instanceof ForgeError && !error.isPassing && statuses.includes(error.status ?? 0)) return null;
    throw error;
  };

/** GitHub tells of a limit with 403 or 429, GitLab with 429. Both give the reset in seconds since 1970. */
function readRateLimit({ status, headers }: Response, text: string): number | null {
  if (status !== 403 && status !== 429) return null;
  const seconds = Number(headers.get("retry-after"));
  if (seconds > 0) return seconds * 1000;
  const header = (name: string) => headers.get(`x-ratelimit-${name}`) ?? headers.get(`ratelimit-${name}`);
  const reset = Number(header("reset"));
  if (header("remaining") === "0" && reset > 0) return Math.max(1000, reset * 1000 - Date.now());
  return status === 429 || /rate limit/i.test(text) ? DEFAULT_WAIT_MS : null;
}

/** Only what an API says in JSON is passed on, so a wrong address cannot be used to read pages. */
function readComplaint(text: string): string {
  try {
    const { message, error, error_description, errors } = JSON.parse(text);
    const details = Array.isArray(errors) ? errors.map((each) => each.message ?? `${each.field} is ${each.code}`) : [];
    const parts = [message ?? error_description ?? error, ...details].flat().filter(Boolean);
    return keepStart(
      oneLine(parts.map((part) => (typeof part === "string" ? part : JSON.stringify(part))).join(": ")),
      300,
    );
  } catch {
    return "";
  }
}

/** The body is read here, so that one which breaks off is a failed call like any other. */
async function sendOnce(connection: ForgeConnection, url: URL, init: RequestInit): Promise<Response> {
  const { fetch } = (await import("undici")).default;
  const dispatcher = await connection.vet(url.href);
  try {
    const answer = await fetch(url, { ...init, dispatcher, redirect: "manual" });
    const body = await answer.arrayBuffer();
    const response = new Response(body.byteLength > 0 ? body : null, {
      status: answer.status,
      headers: [...answer.headers],
    });
    // Octokit reads it when it pages.
    return Object.defineProperty(response, "url", { value: url.href });
  } finally {
    await dispatcher?.destroy();
  }
}

/** Follows redirects itself, so that each address is vetted. Neither they nor a next page take the token elsewhere. */
async function send(connection: ForgeConnection, request: Request): Promise<Response> {
  const { method, headers } = request;
  const body = request.body && (await request.arrayBuffer());
  const { origin } = new URL(connection.kind === "github" ? githubApiUrl(connection.url) : connection.url);
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  for (let url = new URL(request.url), redirects = 0; ; redirects++) {
    if (url.origin !== origin) headers.delete("authorization");
    const response = await sendOnce(connection, url, { method, headers: [...headers], body, signal });
    const location = response.headers.get("location");
    if (response.ok || response.status >= 400 || !location || redirects === MAX_REDIRECTS) return response;
    url = new URL(location, url);
  }
}

/** The `fetch` that the client libraries get. They retry nothing themselves: their callers do, from stored state. */
export function forgeFetch(connection: ForgeConnection): typeof fetch {
  const { host } = new URL(connection.url);
  return async (input, init) => {
    const response = await send(connection, new Request(input, init)).catch((error) => {
      throw new ForgeError(`${host} could not be reached: ${messageOf(error.cause ?? error)}`, null);
    });
    if (response.ok) return response;
    const text = await response.text();
    const complaint = readComplaint(text).replaceAll(connection.token, "[token]");
    const message = `${host} answered ${response.status}${complaint && `: ${complaint}`}`;
    throw new ForgeError(message, response.status, readRateLimit(response, text));
  };
}
