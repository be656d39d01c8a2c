import { createServer, type IncomingMessage, type RequestListener, type Server, STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import { messageOf } from "@/core/errors";
import { parseTarget } from "@/core/network/hosts";
import type { Exit } from "./exit";
import { relay, splice, statusFor } from "./relay";

/** An HTTP proxy that never listens: it is handed a box's connections. `direct` gets what is addressed to itself. */
export function createProxy(exit: Exit, ownOrigin: string, direct: RequestListener): Server {
  const server = createServer({ requestTimeout: 0 }, (request, response) => {
    const url = URL.parse(request.url ?? "");
    if (url && url.origin !== ownOrigin) return void relay(exit, request, response, url, request.headers);
    // A client that ignores NO_PROXY asks the proxy for the proxy.
    if (url) request.url = url.pathname + url.search;
    direct(request, response);
  });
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
