import { messageOf, UserError } from "@/core/errors";
import { parseTarget } from "@/core/network/hosts";
import type { Transaction } from "../database/client";
import { RefusedAddress, vetTarget } from "../outbox/guard";

/** Throws for an address that git may not contact. Answers with the options that hold git to what was vetted. */
export type AddressGuard = (address: string) => Promise<string[]>;

const PORTS: Record<string, number> = { https: 443, http: 80, ssh: 22, git: 9418 };

// Strict, so that git, curl and ssh cannot find another host in it than we do.
const URL_FORM = /^(https?|ssh|git):\/\/(?:[\w.-]+@)?([\w.-]+|\[[\da-fA-F:.]+\])(?::(\d+))?\/(?!.*(?:\[|%5[bB]))/;
const SCP_FORM = /^(?:[\w.-]+@)?([\w.-]+):(?!\/\/|:|.*\[)/;

async function vet(db: Transaction, address: string): Promise<string[]> {
  const [, scheme = "ssh", host = SCP_FORM.exec(address)?.[1], port = PORTS[scheme]] = URL_FORM.exec(address) ?? [];
  const target = host && parseTarget(`${host}:${port}`);
  if (!target) throw new UserError("bad_input", `${address} is not a plain git address, so it takes an admin.`);
  const found = await vetTarget(db, target).catch((error) => {
    // Behind a proxy, a machine often cannot look up public names at all.
    const isProxied = scheme === "https" && (process.env.HTTPS_PROXY || process.env.https_proxy);
    if (isProxied && !(error instanceof RefusedAddress)) return [];
    throw new UserError("bad_input", `git could not reach ${address}: ${messageOf(error)}`);
  });
  const addresses = found.map((each) => (each.family === 6 ? `[${each.address}]` : each.address));
  const isName = addresses.length > 0 && !addresses.includes(host);
  const pin = isName ? ["-c", `http.curloptResolve=${host}:${target.port}:${addresses}`] : [];
  return ["-c", "http.followRedirects=false", ...pin];
}

/** Only an address that an admin gave may be a private one. */
export function addressGuard(db: Transaction, mayBePrivate: boolean): AddressGuard {
  return async (address) => (mayBePrivate ? [] : vet(db, address));
}
