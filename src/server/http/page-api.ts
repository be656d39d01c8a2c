import type { ServerResponse } from "node:http";
import { createTRPCClient, localLink, type TRPCClient } from "@trpc/client";
import type { Context } from "../operation";
import { type AppRouter, appRouter } from "../router";

interface PageRequest {
  url: URL;
  /** Has the rights of whoever asked for the page. */
  api: TRPCClient<AppRouter>;
}

declare global {
  /** By each request's nonce. A global, as Next's bundle shares no module with the server's. */
  var pageRequests: Map<string, PageRequest> | undefined;
}

/** Lets a page read its data while it is rendered, so that the HTML holds it. */
export function lendApi(context: Context, nonce: string, url: URL, response: ServerResponse): void {
  if (response.closed) return;
  const links = [localLink({ router: appRouter, createContext: async () => context })];
  globalThis.pageRequests ??= new Map();
  globalThis.pageRequests.set(nonce, { url, api: createTRPCClient({ links }) });
  response.once("close", () => globalThis.pageRequests?.delete(nonce));
}
