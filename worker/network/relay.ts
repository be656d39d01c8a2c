import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import { type Duplex, pipeline } from "node:stream";
import { messageOf } from "@/core/errors";
import { Blocked, type Exit } from "./exit";

/** These concern one connection, and are not passed on. */
const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*|te|trailer|upgrade|expect)$/;

function endToEnd(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_BY_HOP.test(name)));
}

export const statusFor = (error: unknown) => (error instanceof Blocked ? 403 : 502);

export function refuse(response: ServerResponse, status: number, message: string): void {
  if (response.headersSent) response.destroy();
  else response.writeHead(status, { "content-type": "text/plain", connection: "close" }).end(`${message}\n`);
}

/** For a relay that reads or changes what passes. */
export interface Interception {
  /** In place of the request's own. */
  body?: Buffer;
  pass(answer: IncomingMessage): { headers: IncomingHttpHeaders; body: AsyncIterable<Buffer> };
  onError(error: unknown): void;
}

/** Passes a request on and its answer back, each piece as it comes. Redirects are the client's to follow. */
export async function relay(
  exit: Exit,
  request: IncomingMessage,
  response: ServerResponse,
  url: URL,
  headers: IncomingHttpHeaders,
  interception?: Interception,
): Promise<void> {
  const fail = (error: unknown) => {
    interception?.onError(error);
    refuse(response, statusFor(error), messageOf(error));
  };
  try {
    const outgoing = await exit.request(url, request.method ?? "GET", endToEnd(headers));
    outgoing.on("error", fail);
    outgoing.on("response", (answer) => {
      try {
        const passed = interception?.pass(answer) ?? { headers: answer.headers, body: answer };
        const { "transfer-encoding": _, ...answerHeaders } = endToEnd(passed.headers);
        response.writeHead(answer.statusCode ?? 502, answerHeaders).flushHeaders();
        pipeline(passed.body, response, () => {});
      } catch (error) {
        // Node reads statuses that it refuses to write.
        fail(error);
      }
    });
    if (response.destroyed) outgoing.destroy();
    response.on("close", () => outgoing.destroy());
    if (interception?.body) outgoing.end(interception.body);
    else request.pipe(outgoing);
  } catch (error) {
    fail(error);
  }
}

/** Each direction may end by itself, but the outer connection never outlives the inner one. */
export function splice(inner: Duplex, outer: Duplex): void {
  outer.on("error", () => inner.destroy());
  if (inner.destroyed) outer.destroy();
  inner.on("close", () => (inner.readableEnded ? outer.end(() => outer.destroy()) : outer.destroy()));
  inner.pipe(outer).pipe(inner);
}
