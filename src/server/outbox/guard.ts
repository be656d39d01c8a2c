import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import type { LookupFunction } from "node:net";
import type { Dispatcher } from "undici";
import { z } from "zod";
import { covers, formatTarget, isPublicAddress, parseHostRule, type Target, targetOfUrl } from "@/core/network/hosts";
import type { Transaction } from "../database/client";
import { DeliveryError } from "./delivery";

export const PRIVATE_HOSTS_KEY = "privateHosts";

export class RefusedAddress extends DeliveryError {
  constructor(message: string) {
    super(message, "never");
  }
}

export async function readPrivateHosts(db: Transaction): Promise<string[]> {
  const row = await db.serverValue.findUnique({ where: { key: PRIVATE_HOSTS_KEY } });
  return z.array(z.string()).parse(row?.value ?? []);
}

/**
 * Refuses a host that leads to a private address, unless an admin has allowed that.
 * The connection has to use the addresses that this gives, or the name could answer differently a second time.
 */
export async function vetTarget(db: Transaction, target: Target): Promise<LookupAddress[]> {
  const rules = (await readPrivateHosts(db)).flatMap((text) => parseHostRule(text) ?? []);
  const isAllowed = (host: string) => rules.some((rule) => covers(rule, { host, port: target.port }));
  const addresses = await lookup(target.host, { all: true });
  if (!isAllowed(target.host) && addresses.some(({ address }) => !isPublicAddress(address) && !isAllowed(address))) {
    throw new RefusedAddress(
      `${formatTarget(target)} is a private address. An admin can allow it under Settings, Notifications.`,
    );
  }
  return addresses;
}

export async function vetAddress(db: Transaction, url: string): Promise<LookupFunction> {
  const target = targetOfUrl(url);
  if (!target) throw new RefusedAddress("The address is not an http or https one.");
  const addresses = await vetTarget(db, target);
  const [first] = addresses as [LookupAddress];
  return (_name, { all }, done) => (all ? done(null, addresses) : done(null, first.address, first.family));
}

/** For one call with undici, which then reaches only what was vetted. */
export async function vettedDispatcher(db: Transaction, url: string): Promise<Dispatcher> {
  const { Agent } = (await import("undici")).default;
  return new Agent({ connect: { lookup: await vetAddress(db, url) } });
}
