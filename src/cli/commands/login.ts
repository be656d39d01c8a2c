import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import open from "open";
import { isLoopback } from "@/core/network/hosts";
import type { StartedLogin } from "@/server/token/cli-login";
import { createApi } from "../connection/api";
import { requestJson } from "../connection/http";
import { LOCAL, originOf, readRemotes, writeRemotes } from "../connection/remotes";
import { EXIT } from "../exit";
import { badInput } from "../failures";
import { stderr, stdout } from "../output/terminal";

const POLL_MS = 1_000;

async function post<Reply>(url: string, input: object): Promise<Reply> {
  const { status, json } = await requestJson(url, { method: "POST", body: JSON.stringify(input), timeoutMs: 30_000 });
  if (status === 200) return json as Reply;
  throw new Error((json as { message?: string } | null)?.message ?? `The server answered with status ${status}.`);
}

async function waitForToken(url: string, opensBrowser: boolean): Promise<string> {
  const login = await post<StartedLogin>(`${url}/api/login/start`, {
    name: `Command line on ${hostname()}`.slice(0, 100),
  });
  // The server knows itself by a loopback address unless it has been told a public one.
  const page = `${isLoopback(new URL(login.url).hostname) ? url : originOf(login.url, "Its page")}/authorize`;
  stdout.line(`Open ${page} and enter the code `, ["bold", login.code]);
  // The address above is enough where no browser opens.
  if (opensBrowser) open(page).catch(() => {});
  for (;;) {
    await sleep(POLL_MS);
    const { token } = await post<{ token: string | null }>(`${url}/api/login/collect`, login);
    if (token) return token;
  }
}

export default async function login(address: string, flags: { alias?: string; browser: boolean }) {
  const url = originOf(address, "The server");
  const { protocol, host, hostname: serverName } = new URL(url);
  const known = readRemotes().remotes;
  const alias = flags.alias ?? known.find((remote) => remote.url === url)?.alias ?? host;
  if (alias === LOCAL || !/^[\w[][\w.:[\]-]*$/.test(alias)) {
    throw badInput(`Choose another --alias: letters, digits, dots and dashes, and not "${LOCAL}".`);
  }
  const earlier = known.find((remote) => remote.alias === alias);
  if (earlier && earlier.url !== url)
    throw badInput(`"${alias}" is ${earlier.url}. Remove it, or choose another --alias.`);
  if (protocol === "http:" && !isLoopback(serverName)) {
    stderr.line(["yellow", "warning: "], "Over http, others on the network can read the token.");
  }

  const token = await waitForToken(url, flags.browser && stdout.isTerminal);
  const others = readRemotes().remotes.filter((remote) => remote.alias !== alias);
  writeRemotes({ current: alias, remotes: [...others, { alias, url, token }] });
  const api = createApi({ url, token });
  if (earlier) {
    // The earlier token may be gone already, or be another person's, and the new one may have a narrower scope.
    await api.token.succeed.mutate({ earlier: earlier.token }).catch(() => {});
    await createApi(earlier)
      .token.revokeCurrent.mutate()
      .catch(() => {});
  }
  const { name } = await api.account.me.query();
  stdout.line(`Signed in as ${name}. Commands now go to ${alias}; \`ralph-fleet remote use ${LOCAL}\` goes back.`);
  return EXIT.ok;
}
