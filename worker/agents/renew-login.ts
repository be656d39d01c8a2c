import { once } from "node:events";
import { realpathSync, renameSync, writeFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import type { AgentDefinition, Login, LoginSource } from "@/core/agents/definition";
import { parseFields } from "@/core/agents/json";
import { messageOf } from "@/core/errors";
import { targetOfUrl } from "@/core/network/hosts";
import { Fault } from "../fault";
import type { Machine } from "../machine";
import { Exit } from "../network/exit";
import { loginFile, readLoginFile } from "./login";

/** So that no request sets out with a token that expires on the way. */
const MARGIN_MS = 5 * 60_000;
const REQUEST_TIMEOUT_MS = 30_000;
/** The name of Claude Code's own lock for the same task. */
const LOCK_NAME = ".oauth_refresh.lock";
const LOCK_OPTIONS = {
  stale: 60_000,
  retries: { retries: 400, factor: 1, minTimeout: 200 },
  // By default it would throw where nothing can catch it, and end the worker.
  onCompromised: () => {},
};

const expiresWithin = ({ expiresAt }: Login, ms: number) => expiresAt !== null && expiresAt <= Date.now() + ms;

/**
 * The machine's login, renewed if it is about to expire. A refresh token works once, so of all the iterations and
 * workers that share the file, one renews it under a lock, and the others then read what that one saved.
 */
export async function currentLogin(agent: AgentDefinition, source: LoginSource, machine: Machine): Promise<Login> {
  const file = loginFile(source, machine);
  const read = () => source.read(readLoginFile(file));
  const found = read();
  if (!expiresWithin(found, MARGIN_MS)) return found;
  try {
    const { lock } = await import("proper-lockfile");
    const release = await lock(file, { ...LOCK_OPTIONS, lockfilePath: join(dirname(file), LOCK_NAME) });
    try {
      if (expiresWithin(read(), MARGIN_MS)) await renew(agent, source, realpathSync(file), machine);
    } finally {
      await release().catch(() => {});
    }
  } catch (error) {
    if (!expiresWithin(read(), 0)) return read();
    if (error instanceof Fault) throw error;
    throw new Fault("workspace", `The worker's ${agent.label} login could not be renewed. ${messageOf(error)}`);
  }
  return read();
}

async function renew(agent: AgentDefinition, source: LoginSource, file: string, machine: Machine): Promise<void> {
  const expired = new Fault(
    "not_signed_in",
    `The worker's ${agent.label} login has expired. Start \`${agent.program}\` there and sign in again. ${agent.signInHelp}`,
  );
  const { renewal } = source;
  const { refreshToken } = source.read(readLoginFile(file));
  if (!renewal || !refreshToken) throw expired;
  const url = machine.environment[`RALPH_FLEET_${agent.name.toUpperCase()}_TOKEN_URL`] || renewal.url;
  const grant = { grant_type: "refresh_token", refresh_token: refreshToken, client_id: renewal.clientId };
  const { status, answer } = await postJson(url, grant, machine);
  if (status === 400 || status === 401) throw expired;
  if (status !== 200 || !answer?.access_token) throw new Error(`${url} answered ${status} without a token.`);
  const renewed = JSON.stringify(renewal.update(readLoginFile(file), answer, Date.now()), null, 2);
  writeFileSync(`${file}.new`, renewed, { mode: 0o600, flush: true });
  renameSync(`${file}.new`, file);
}

/** By way of the machine's own proxy, if it has one. */
async function postJson(url: string, body: object, machine: Machine) {
  const target = targetOfUrl(url);
  const policy = { trusted: target ? [target] : [], hosts: [], listed: [], isInternetOpen: false };
  const closed = AbortSignal.timeout(REQUEST_TIMEOUT_MS);
  const exit = new Exit({ machine, policy: () => policy, onBlocked: () => {}, closed });
  const request = await exit.request(new URL(url), "POST", { "content-type": "application/json" });
  closed.addEventListener("abort", () => request.destroy(closed.reason));
  request.on("error", () => {}).end(JSON.stringify(body));
  const [response] = (await once(request, "response")) as [IncomingMessage];
  return { status: response.statusCode, answer: parseFields(await text(response)) };
}
