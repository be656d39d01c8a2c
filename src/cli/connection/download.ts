import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { json } from "node:stream/consumers";
import { messageOf } from "@/core/errors";
import { badInput, Unreachable } from "../failures";
import type { Address } from "./api";
import { transportFor } from "./http";

/** The body of a download, once the server has agreed to it. Unlike `fetch`, it waits for as long as that takes. */
export async function download({ url, token }: Address, method: string, path: string): Promise<IncomingMessage> {
  const { request } = await transportFor(url);
  const sent = request(url + path, { method, headers: { authorization: `Bearer ${token}` } }).end();
  const response: IncomingMessage = await once(sent, "response").then(
    ([answer]) => answer,
    (cause) => Promise.reject(new Unreachable(`Cannot reach the server at ${url}: ${messageOf(cause)}`, { cause })),
  );
  const status = response.statusCode ?? 0;
  if (status === 200) return response;
  const reply = (await json(response).catch(() => null)) as { message?: string } | null;
  const message = reply?.message ?? `The server answered with status ${status}.`;
  throw status >= 400 && status < 500 ? badInput(message) : new Error(message);
}
