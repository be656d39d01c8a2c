import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

/** An HTTP server on the machine's loopback, which counts who connects. */
export async function startListener(answer = (_request, response) => response.end("outside\n")) {
  const seen = { connections: 0, requests: [] };
  const server = createServer((request, response) => {
    seen.requests.push({ url: request.url, headers: request.headers });
    answer(request, response);
  }).on("connection", () => seen.connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return Object.assign(seen, { server, port, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}` });
}

/** Commands that ask for a URL directly, through the sandbox's proxy, and through a tunnel of that proxy. */
export const ask = {
  directly: (url) => `curl -s --noproxy '*' ${url} || echo unreachable`,
  byProxy: (url) => `curl -s --noproxy '' ${url}`,
  byTunnel: (url) => `curl -s --noproxy '' --proxytunnel ${url} || echo refused`,
};
