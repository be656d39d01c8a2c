import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { type ClientRequest, request as httpRequest, type OutgoingHttpHeaders } from "node:http";
import { connect, isIP, type Socket } from "node:net";
import { networkInterfaces } from "node:os";
import { connect as connectTls } from "node:tls";
import { formatTarget, isAddress, isPublicAddress, type Target, targetOfUrl } from "@/core/network/hosts";
import { mayConnect, mayLookUp, type Policy } from "@/core/network/policy";
import type { BlockedHost } from "@/protocol/confinement";
import type { Machine } from "../machine";
import { requestUpstream, tunnelUpstream, upstreamFor } from "./upstream";

export class Blocked extends Error {
  constructor({ host, name }: BlockedHost) {
    const what = name ? `${name} leads to ${host}, which` : host;
    super(`Blocked by the Ralph Fleet sandbox: ${what} is not among the project's allowed hosts.`);
  }
}

export interface ExitOptions {
  machine: Machine;
  /** Asked for each connection, since a host may be allowed while a job runs. */
  policy(): Policy;
  onBlocked(blocked: BlockedHost): void;
  onAllowed?(target: Target): void;
  /** Ends every connection. */
  closed: AbortSignal;
}

type Route = { addresses: LookupAddress[] } | { proxy: URL };

/** Every connection that leaves a box is judged and made here. */
export class Exit {
  constructor(private readonly options: ExitOptions) {}

  async connect(target: Target): Promise<Socket> {
    return this.follow(await this.route(target), target);
  }

  async request(url: URL, method: string, given: OutgoingHttpHeaders): Promise<ClientRequest> {
    const target = targetOfUrl(url.href);
    if (!target) throw new Error("Only http and https are passed on.");
    const route = await this.route(target);
    const headers = { ...given, host: url.host };
    const path = url.pathname + url.search;
    const isPlain = url.protocol === "http:";
    if ("proxy" in route && isPlain) return requestUpstream(route.proxy, method, url.origin + path, headers);
    const socket = await this.follow(route, target);
    const servername = isAddress(target.host) ? undefined : target.host;
    const createConnection = () => (isPlain ? socket : connectTls({ socket, host: target.host, servername }));
    try {
      return httpRequest({ method, path, headers, createConnection });
    } catch (error) {
      socket.destroy();
      throw error;
    }
  }

  private async route(target: Target): Promise<Route> {
    const policy = this.options.policy();
    if (!mayLookUp(policy, target)) throw this.block({ host: formatTarget(target), name: null });
    this.options.onAllowed?.(target);
    const proxy = upstreamFor(target, this.options.machine);
    const found = await lookup(target.host, { all: true }).catch((error) => {
      if (!proxy) throw error;
      return [];
    });
    // Behind a proxy, a machine often cannot look up public names at all.
    if (proxy && found.length === 0) return { proxy };
    const own = Object.values(networkInterfaces()).flatMap((list = []) => list.map(({ address }) => address));
    const addresses = found.filter(({ address }) => mayConnect(policy, target, address, own));
    if (addresses.length === 0) {
      const host = formatTarget({ host: found[0]?.address ?? target.host, port: target.port });
      throw this.block({ host, name: isIP(target.host) ? null : target.host });
    }
    return proxy && addresses.every(({ address }) => isPublicAddress(address)) ? { proxy } : { addresses };
  }

  private async follow(route: Route, target: Target): Promise<Socket> {
    const { closed } = this.options;
    if ("proxy" in route) return tunnelUpstream(route.proxy, target, closed);
    const socket = connect({
      ...target,
      allowHalfOpen: true,
      noDelay: true,
      autoSelectFamily: true,
      autoSelectFamilyAttemptTimeout: 2_000,
      // The very addresses that were judged: a second lookup could give others.
      lookup: (_host, _options, answer) => setImmediate(() => answer(null, route.addresses)),
    });
    socket.on("error", () => {});
    try {
      await once(socket, "connect", { signal: closed });
      return socket;
    } catch (error) {
      socket.destroy();
      throw error;
    }
  }

  private block(blocked: BlockedHost): Blocked {
    this.options.onBlocked(blocked);
    return new Blocked(blocked);
  }
}
