import { dataFolder } from "@/node/home";
import { badInput } from "../failures";
import { type Address, type Api, createApi } from "./api";
import { findLocalServer } from "./local";

/** `url`, `token` and `api` change when a restarted server comes back on another port. */
export interface Server extends Address {
  api: Api;
  /** Its data folder, unless RALPH_FLEET_URL names the server. */
  home: string | null;
}

/** The server that RALPH_FLEET_URL names; else the data folder's, started if need be with at least that many slots. */
export async function connect(minSlots?: number): Promise<Server> {
  const named = namedAddress();
  if (named) return serverAt(named, null);
  const home = dataFolder();
  const local = await findLocalServer(home);
  if (local.state === "ready") return serverAt(local.address, home);
  const { ensureLocalServer } = await import("./background");
  return serverAt(await ensureLocalServer(home, minSlots), home);
}

export function serverAt(address: Address, home: string | null): Server {
  return { ...address, api: createApi(address), home };
}

export function namedAddress(): Address | null {
  const [url, token] = [process.env.RALPH_FLEET_URL?.trim(), process.env.RALPH_FLEET_TOKEN?.trim()];
  if (!url) return null;
  const address = URL.parse(url);
  if (!address || !/^https?:$/.test(address.protocol))
    throw badInput("RALPH_FLEET_URL must be an address such as https://ralph.example.com.");
  if (!token) throw badInput("RALPH_FLEET_URL is set, so RALPH_FLEET_TOKEN must hold a token for that server.");
  if (/[^!-~]/.test(token)) throw badInput("RALPH_FLEET_TOKEN holds a space or another character that no token has.");
  return { url: address.origin, token };
}
