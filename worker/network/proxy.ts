import { createServer, type IncomingMessage, type RequestListener, type Server, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { messageOf } from "@/core/errors";
import { parseTarget } from "@/core/network/hosts";
import type { Exit } from "./exit";
import { relay, splice, statusFor } from "./relay";

const MAX_PIPELINED_REQUESTS = 64;

/**
 * Node starts all the requests that a client sends ahead on one connection, and closes only the first answer when that
 * ends. Taken in turn, they hold one outer connection at a time, and leave none behind.
 */
function inTurn(handle: RequestListener): RequestListener {
  const waiting = new WeakMap<Duplex, number>();
  return (request, response) => {
    if (response.socket) return handle(request, response);
    const { socket } = request;
    const count = (change: number) => waiting.set(socket, (waiting.get(socket) ?? 0) + change);
    if (waiting.get(socket) === MAX_PIPELINED_REQUESTS) return void socket.destroy();
    count(1);
    response.once("socket", () => {
      count(-1);
      // Node has yet to finish handing the socket over.
      process.nextTick(handle, request, response);
    });
  };
}

/** An HTTP proxy that never listens: it is handed a box's connections. `direct` gets what is addressed to itself. */
export function createProxy(exit: Exit, ownOrigin: string, direct: RequestListener): Server {
  const handle: RequestListener = (request, response) => {
    const url = URL.parse(request.url ?? "");
    if (url && url.origin !== ownOrigin) return void relay(exit, request, response, url, request.headers);
    // A client that ignores NO_PROXY asks the proxy for the proxy.
    if (url) request.url = url.pathname + url.search;
    direct(request, response);
  };
  const server = createServer({ requestTimeout: 0 }, inTurn(handle));
  return server.on("connect", async (request: IncomingMessage, inner: Duplex, head: Buffer) => {
    const refuse = (status: number, message: string) =>
      inner.resume().end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n${message}\n`);
    const target = parseTarget(request.url ?? "");
    if (!target) return refuse(400, "CONNECT needs HOST:PORT.");
    try {
      const outer = await exit.connect(target);
      inner.write("HTTP/1.1 200 OK\r\n\r\n");
      outer.write(head);
      splice(inner, outer);
    } catch (error) {
      refuse(statusFor(error), messageOf(error));
    }
  });
}
