import { mkdirSync, rmSync } from "node:fs";
import { createServer, type ListenOptions, type Server, type Socket } from "node:net";
import { join } from "node:path";
import type { Writable } from "node:stream";
import type { Target } from "@/core/network/hosts";
import { quote } from "@/core/shell";
import { shortPathTo } from "@/node/short-path";
import type { Accept, Doors, Mount } from "./sandbox";

/** Below the ports that the kernel hands out, and one that no common server takes. */
const PROXY_PORT = 29_128;
const INSIDE = "/ralph/doors";
/** The worker's file descriptors are shared by all of its jobs. */
const MAX_CONNECTIONS = 512;

/** The worker's ends of a box's doors. */
export class Listeners {
  private readonly servers: Server[] = [];
  private readonly sockets = new Set<Socket>();
  private isClosed = false;

  listen(where: ListenOptions, accept: Accept): void {
    if (this.isClosed) return;
    const server = createServer({ allowHalfOpen: true }, (socket) => {
      if (this.sockets.size >= MAX_CONNECTIONS) return void socket.destroy();
      this.sockets.add(socket);
      accept(socket.on("error", () => {}).on("close", () => this.sockets.delete(socket)));
    });
    // A door that does not open stays shut, and the box sees a refused connection.
    this.servers.push(server.on("error", () => {}).listen(where));
  }

  close(): void {
    this.isClosed = true;
    for (const server of this.servers) server.close();
    for (const socket of this.sockets) socket.destroy();
  }
}

/** Shell code that starts a forwarder, and goes on once that listens or has failed. */
function startForwarder({ host, port }: Target, socketName: string): string {
  const listen = host.includes(":") ? `TCP6-LISTEN:${port},bind=[${host}]` : `TCP4-LISTEN:${port},bind=${host}`;
  const socat = `socat -d -d -b 65536 -t 600 '${listen},fork,reuseaddr,nodelay,backlog=512' UNIX-CONNECT:${INSIDE}/${socketName}`;
  return `(trap '' PIPE; PATH=$forwarder_path ${socat} 2>&1 >/dev/null &) | while read -r line; do case $line in *listening*) break; esac; done\n`;
}

/**
 * Doors for boxes with a network of their own: socat inside passes a port's connections to a Unix socket of the worker.
 * It holds no power, so nothing is gained by replacing it or by using the socket directly.
 */
export function socketDoors(folder: string, searchPath: string) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const short = shortPathTo(folder);
  let boxes = 0;
  return () => {
    const own = join(short, String(boxes++));
    mkdirSync(own);
    const mount: Mount = { source: own, target: INSIDE, writable: false };
    const attach = (stdin: Writable, exited: Promise<unknown>): Doors => {
      const listeners = new Listeners();
      let forwards = 0;
      void exited.then(() => {
        listeners.close();
        rmSync(own, { recursive: true, force: true });
      });
      // At once, so that a box which was opened ahead of its command has this behind it.
      stdin.write(
        `forwarder_path=${quote(searchPath)}\n${startForwarder({ host: "127.0.0.1", port: PROXY_PORT }, "proxy")}`,
      );
      return {
        proxyPort: PROXY_PORT,
        serveProxy: (accept) => listeners.listen({ path: join(own, "proxy") }, accept),
        forward(inside, accept) {
          const name = String(forwards++);
          listeners.listen({ path: join(own, name) }, accept);
          stdin.write(startForwarder(inside, name));
        },
      };
    };
    return { mount, attach };
  };
}
