import type { TRPCClient } from "@trpc/client";
import { procedureProxy } from "@/core/procedure-proxy";
import type { AppRouter } from "@/server/router";
import { badInput } from "../failures";
import { requestJson } from "./http";

export type Api = TRPCClient<AppRouter>;

export interface Address {
  url: string;
  token: string;
}

interface Reply {
  result?: { data: unknown };
  error?: { message: string };
  message?: string;
}

/** tRPC's types without its client, which loads Node's `fetch` and so would add a third to the time of a command. */
export function createApi({ url, token }: Address, timeoutMs?: number): Api {
  async function call(procedure: string, input: unknown): Promise<unknown> {
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const { status, json } = await requestJson(`${url}/api/trpc/${procedure}`, {
      method: "POST",
      headers,
      timeoutMs,
      body: JSON.stringify(input),
    });
    const reply = json as Reply | null;
    if (reply?.result) return reply.result.data;
    const message = reply?.error?.message ?? reply?.message ?? `The server answered with status ${status}.`;
    throw status >= 400 && status < 500 ? badInput(message) : new Error(message);
  }
  return procedureProxy(call);
}
