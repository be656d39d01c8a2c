import { once } from "node:events";
import http, { type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import https from "node:https";
import type { Socket } from "node:net";
import { covers, formatTarget, isLoopback, parseHostRule, type Target } from "@/core/network/hosts";
import type { Machine } from "../machine";

/** The proxy that this machine itself has to use for a target, if any. */
export function upstreamFor(target: Target, { environment }: Machine): URL | null {
  const read = (name: string) => environment[name] || environment[name.toUpperCase()] || "";
  const proxy = read(target.port === 80 ? "http_proxy" : "https_proxy");
  if (!proxy || isLoopback(target.host)) return null;
  const exceptions = read("no_proxy").split(/[\s,]+/);
  const rules = exceptions
    .map((entry) => entry.replace(/^\*?\./, ""))
    .flatMap((entry) => [entry, `*.${entry}`].flatMap((text) => parseHostRule(text) ?? []));
  if (exceptions.includes("*") || rules.some((rule) => covers(rule, target))) return null;
  return new URL(proxy.includes("://") ? proxy : `http://${proxy}`);
}

export function requestUpstream(proxy: URL, method: string, path: string, given: OutgoingHttpHeaders) {
  const login = Buffer.from(`${decodeURIComponent(proxy.username)}:${decodeURIComponent(proxy.password)}`);
  const headers = { ...given, ...(proxy.username && { "proxy-authorization": `Basic ${login.toString("base64")}` }) };
  return (proxy.protocol === "https:" ? https : http).request(proxy.origin, { method, path, headers, agent: false });
}

export async function tunnelUpstream(proxy: URL, target: Target, signal: AbortSignal): Promise<Socket> {
  const request = requestUpstream(proxy, "CONNECT", formatTarget(target), { host: formatTarget(target) }).end();
  const connected = once(request, "connect", { signal }).catch((error) => {
    request.on("error", () => {}).destroy();
    throw error;
  });
  const [response, socket, head] = (await connected) as [IncomingMessage, Socket, Buffer];
  if (response.statusCode !== 200) {
    socket.destroy();
    throw new Error(`The worker's own proxy answered ${response.statusCode}.`);
  }
  socket.unshift(head);
  return socket;
}
