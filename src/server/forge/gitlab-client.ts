import { Gitlab } from "@gitbeaker/core";
import { createRequesterFn, type RequestOptions, type ResponseBodyTypes } from "@gitbeaker/requester-utils";
import type { ForgeConnection } from "./connection";
import { forgeFetch } from "./transport";

/** Load this module with a dynamic import. The `all` methods follow every page. */
export function gitlabClient(connection: ForgeConnection): Gitlab<false> {
  const send = forgeFetch(connection);
  async function request(endpoint: string, { prefixUrl, searchParams, method, headers, body }: RequestOptions = {}) {
    const url = new URL(endpoint, prefixUrl?.replace(/\/?$/, "/"));
    url.search = searchParams ?? "";
    const response = await send(url, { method, headers, body });
    const isJson = response.headers.get("content-type")?.includes("json");
    return {
      body: (await (isJson ? response.json() : response.text())) as ResponseBodyTypes,
      headers: Object.fromEntries(response.headers),
      status: response.status,
    };
  }
  // As a bearer token, which is dropped on a redirect to another site. PRIVATE-TOKEN would not be.
  return new Gitlab({
    host: connection.url,
    oauthToken: connection.token,
    rateLimits: {},
    requesterFn: createRequesterFn(async (_resource, options) => options, request),
  });
}
