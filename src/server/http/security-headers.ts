import type { ServerResponse } from "node:http";

/** For every answer. What is not a page may run and load nothing, even when opened in a tab. */
export function setSecurityHeaders(response: ServerResponse): void {
  response.setHeader("content-security-policy", "default-src 'none'; frame-ancestors 'none'; sandbox");
  response.setHeader("x-content-type-options", "nosniff");
  response.setHeader("x-frame-options", "DENY");
  response.setHeader("referrer-policy", "same-origin");
  response.setHeader("cross-origin-opener-policy", "same-origin");
  response.setHeader("cross-origin-resource-policy", "same-origin");
  response.setHeader("permissions-policy", "camera=(), geolocation=(), microphone=()");
}

export function pagePolicy(origin: string, nonce: string): string {
  return [
    "default-src 'self'",
    // Without 'self', so that a file which an agent made cannot be loaded as a script.
    `script-src 'nonce-${nonce}' 'strict-dynamic'`,
    // Radix and the charts position things with style attributes.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    // Safari does not count WebSockets as 'self'. A policy cannot name an IPv6 address.
    origin.includes("[") ? "connect-src 'self'" : `connect-src 'self' ${origin.replace(/^http/, "ws")}`,
    "worker-src 'self'",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
}
