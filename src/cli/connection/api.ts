import { createTRPCClient, httpLink, type TRPCClient } from "@trpc/client";
import type { AppRouter } from "@/server/router";
import { requestJson } from "./http";

export type Api = TRPCClient<AppRouter>;

export interface Address {
  url: string;
  token: string;
}

export function createApi({ url, token }: Address): Api {
  const link = httpLink({
    url: `${url}/api/trpc`,
    methodOverride: "POST",
    async fetch(target, init) {
      const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
      const { status, json } = await requestJson(String(target), {
        method: "POST",
        headers,
        body: init?.body?.toString(),
      });
      return { ok: status < 400, json: async () => json };
    },
  });
  return createTRPCClient<AppRouter>({ links: [link] });
}
