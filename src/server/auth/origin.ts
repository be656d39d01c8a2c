import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";
import { hostname as machineName } from "node:os";
import { UserError } from "@/core/errors";

/** Whoever controls the DNS of any other name could point it here, and their page would count as ours. */
function isOwnName(hostname: string, publicHostname: string): boolean {
  const names = ["localhost", publicHostname, machineName().toLowerCase()];
  return names.includes(hostname) || hostname.startsWith("[") || isIP(hostname) !== 0;
}

/** The origin at which a browser sees this server. Refuses a host name that the server does not know as its own. */
export function browserOrigin({ headers }: IncomingMessage, publicUrl: string): string {
  const { protocol, host, hostname } = new URL(publicUrl);
  const direct = URL.parse(`http://${headers.host ?? ""}`);
  if (!direct || !isOwnName(direct.hostname, hostname)) {
    throw new UserError("forbidden", "This server does not know that host name. Set RALPH_FLEET_PUBLIC_URL to it.");
  }
  // Some proxies pass the Host header on, and some replace it with the server's own address.
  const isPublic =
    URL.parse(`${protocol}//${headers.host}`)?.host === host ||
    headers["x-forwarded-host"] === host ||
    headers.origin === publicUrl;
  return isPublic ? publicUrl : direct.origin;
}

/**
 * Refuses what another site's page sent; following its link is fine.
 * SameSite cookies are not enough, as every port of localhost is the same site.
 */
export function refuseCrossOrigin(request: IncomingMessage, publicUrl: string): void {
  const own = browserOrigin(request, publicUrl);
  const { origin = own, "sec-fetch-site": site = "none", "sec-fetch-mode": mode } = request.headers;
  const followsLink = request.method === "GET" && mode === "navigate";
  if (origin === own && (followsLink || site === "none" || site === "same-origin")) return;
  const advice = "Behind a proxy, set RALPH_FLEET_PUBLIC_URL to the address that browsers use.";
  throw new UserError("forbidden", `The request came from a page of another origin. ${advice}`);
}
