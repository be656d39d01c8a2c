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

/** Passes a request on and its answer back, each piece as it comes. Redirects are the client's to follow. */
export async function relay(
  exit: Exit,
  request: IncomingMessage,
  response: ServerResponse,
  url: URL,
  headers: IncomingHttpHeaders,
): Promise<void> {
  const fail = (error: unknown) => refuse(response, statusFor(error), messageOf(error));
  try {
    const outgoing = await exit.request(url, request.method ?? "GET", endToEnd(headers));
    outgoing.on("error", fail);
    outgoing.on("response", (answer) => {
      const { "transfer-encoding": _, ...answerHeaders } = endToEnd(answer.headers);
      try {
        response.writeHead(answer.statusCode ?? 502, answerHeaders).flushHeaders();
        pipeline(answer, response, () => {});
      } catch (error) {
        // Node reads statuses that it refuses to write.
        fail(error);
      }
    });
    if (response.destroyed) outgoing.destroy();
    response.on("close", () => outgoing.destroy());
    request.pipe(outgoing);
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
