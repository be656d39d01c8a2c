import ipaddr from "ipaddr.js";

/** `host` is in the form that a URL gives it, less the brackets of an IPv6 address and a final dot. */
export interface Target {
  host: string;
  port: number;
}

/** `host` is a name, `*.name`, an address or a range. Without a port, it covers them all. */
export interface HostRule {
  host: string;
  port: number | null;
}

const NAME = /^(?=.{1,253}$)[a-z0-9_][a-z0-9_-]*(\.[a-z0-9_-]+)*$/;

export const isAddress = (host: string) => ipaddr.isValid(host);

export const isSameAddress = (a: string, b: string) => ipaddr.process(a).toString() === ipaddr.process(b).toString();

/** Every spelling of an address, such as 0x7f.1 or ::ffff:127.0.0.1, becomes the same one. */
function normalize(host: string): string | null {
  if (/[\s/\\?#@]/.test(host) || !URL.canParse(`http://${host}`)) return null;
  const bare = new URL(`http://${host}`).hostname.replace(/^\[|\]$|\.$/g, "");
  if (isAddress(bare)) return ipaddr.process(bare).toString();
  return NAME.test(bare) ? bare : null;
}

export function parseHostRule(text: string): HostRule | null {
  if (ipaddr.isValidCIDR(text)) return { host: text, port: null };
  const [, wildcard = "", given = "", digits] = /^(\*\.)?(\[.*\]|[^:]+)(?::(\d{1,5}))?$/.exec(text) ?? [];
  const host = normalize(given);
  const port = digits === undefined ? null : Number(digits);
  if (!host || (wildcard && isAddress(host)) || port === 0 || (port ?? 0) > 65_535) return null;
  return { host: wildcard + host, port };
}

export function parseTarget(text: string): Target | null {
  const rule = /[*/]/.test(text) ? null : parseHostRule(text);
  return rule?.port ? { host: rule.host, port: rule.port } : null;
}

/** Null for anything but an http or https URL. */
export function targetOfUrl(text: string): Target | null {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (!url || !/^https?:$/.test(url.protocol)) return null;
  return parseTarget(`${url.hostname}:${url.port || (url.protocol === "https:" ? 443 : 80)}`);
}

export function formatTarget({ host, port }: Target): string {
  return `${host.includes(":") ? `[${host}]` : host}:${port}`;
}

export function covers(rule: HostRule, { host, port }: Target): boolean {
  if (rule.port !== null && rule.port !== port) return false;
  if (rule.host.startsWith("*.")) return !isAddress(host) && host.endsWith(rule.host.slice(1));
  if (rule.host === "localhost") return ["localhost", "127.0.0.1", "::1"].includes(host);
  if (!rule.host.includes("/")) return rule.host === host;
  if (!isAddress(host)) return false;
  const [address, range] = [ipaddr.process(host), ipaddr.parseCIDR(rule.host)];
  return address.kind() === range[0].kind() && address.match(range);
}

export function isLoopback(host: string): boolean {
  return host === "localhost" || (isAddress(host) && ipaddr.process(host).range() === "loopback");
}

/** "reserved" holds the ranges for documentation and benchmarks, which VPNs and caches hand out for public names. */
const PUBLIC_RANGES = { ipv4: ["unicast", "reserved"], ipv6: ["unicast"] };

/** They look public, but are where some clouds serve a machine its own metadata and settings. */
const CLOUD_SERVICES = ["192.0.0.0/24", "168.63.129.16/32"];

/** False for loopback, private, link-local and multicast addresses, and for IPv6 addresses that wrap one. */
export function isPublicAddress(text: string): boolean {
  if (!isAddress(text)) return false;
  const address = ipaddr.process(text);
  const bytes = address.toByteArray();
  if (address.kind() === "ipv6") {
    // NAT64 leads to the IPv4 address in its last four bytes.
    if (address.range() === "rfc6052") return isPublicAddress(bytes.slice(12).join("."));
    if (!address.match(ipaddr.parseCIDR("2000::/3"))) return false;
  } else if (CLOUD_SERVICES.some((range) => address.match(ipaddr.parseCIDR(range)))) {
    return false;
  }
  return PUBLIC_RANGES[address.kind()].includes(address.range());
}
