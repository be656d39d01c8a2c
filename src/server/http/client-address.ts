import type { IncomingMessage } from "node:http";
import ipaddr from "ipaddr.js";
import { z } from "zod";
import type { Config } from "../config";

export const LOOPBACK_RANGES = ["127.0.0.0/8", "::1/128"];

const asRange = (text: string) => (text.includes("/") ? text : `${text}/${text.includes(":") ? 128 : 32}`);

export const addressRangesSchema = z
  .string()
  .transform((text) =>
    text
      .split(/[\s,]+/)
      .filter(Boolean)
      .map(asRange),
  )
  .refine((ranges) => ranges.every(ipaddr.isValidCIDR), "Use addresses or ranges such as 10.0.0.5, 172.16.0.0/12");

function parseAddress(text = "") {
  // Some proxies add the client's port.
  const bare = text.trim().replace(/^\[(.+)\](:\d+)?$|^([\d.]+):\d+$/, "$1$3");
  return ipaddr.isValid(bare) ? ipaddr.process(bare) : null;
}

/** Each proxy adds its peer to X-Forwarded-For. The client is the last entry that no trusted proxy has as its address. */
export function clientAddress({ socket, headers }: IncomingMessage, config: Pick<Config, "trustedProxies">): string {
  const ranges = config.trustedProxies.map((range) => ipaddr.parseCIDR(range));
  const hops = headers["x-forwarded-for"]?.toString().split(",") ?? [];
  let client = parseAddress(socket.remoteAddress);
  while (client && ipaddr.subnetMatch(client, { trusted: ranges }, "other") === "trusted") {
    const previous = parseAddress(hops.pop());
    if (!previous) break;
    client = previous;
  }
  return client?.toString() ?? "unknown";
}
