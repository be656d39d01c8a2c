import { Octokit } from "@octokit/rest";
import { githubApiUrl } from "@/core/forge/address";
import type { ForgeConnection } from "./connection";
import { ForgeError, forgeFetch } from "./transport";

const quiet = () => {};

/** Load this module with a dynamic import. Page with `client.paginate`. */
export function githubClient(connection: ForgeConnection): Octokit {
  const client = new Octokit({
    auth: connection.token,
    baseUrl: githubApiUrl(connection.url),
    userAgent: "ralph-fleet",
    request: { fetch: forgeFetch(connection) },
    log: { debug: quiet, info: quiet, warn: quiet, error: quiet },
  });
  client.hook.error("request", (error) => {
    throw error.cause instanceof ForgeError ? error.cause : error;
  });
  return client;
}
