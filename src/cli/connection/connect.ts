import { dataFolder } from "@/node/home";
import { badInput } from "../failures";
import { type Address, type Api, createApi } from "./api";
import { findLocalServer } from "./local";
import { findRemote, LOCAL, originOf, readRemotes } from "./remotes";

/** `url`, `token` and `api` change when a restarted server comes back on another port. */
export interface Server extends Address {
  api: Api;
  /** Its data folder, unless RALPH_FLEET_URL or a remote names the server. */
  home: string | null;
}

/** The server that RALPH_FLEET_URL or the chosen remote names; else the data folder's. */
export async function connect(minSlots?: number): Promise<Server> {
  const named = namedAddress();
  return named ? serverAt(named, null) : connectLocally(minSlots);
}

/** The data folder's server, started if need be with at least that many slots. */
export async function connectLocally(minSlots?: number): Promise<Server> {
  const home = dataFolder();
  const local = await findLocalServer(home);
  if (local.state === "ready") return serverAt(local.address, home);
  const { ensureLocalServer } = await import("./background");
  return serverAt(await ensureLocalServer(home, minSlots), home);
}

export function serverAt(address: Address, home: string | null): Server {
  return { ...address, api: createApi(address), home };
}

function chosenRemote(): Address | null {
  const saved = readRemotes();
  const alias = process.env.RALPH_FLEET_REMOTE?.trim() || saved.current;
  return alias === LOCAL ? null : findRemote(saved, alias);
}

export function namedAddress(): Address | null {
  const named = process.env.RALPH_FLEET_URL?.trim();
  if (!named) return chosenRemote();
  const url = originOf(named, "RALPH_FLEET_URL");
  const token = process.env.RALPH_FLEET_TOKEN?.trim() || readRemotes().remotes.find((each) => each.url === url)?.token;
  if (!token) throw badInput("RALPH_FLEET_URL is set, so RALPH_FLEET_TOKEN must hold a token for that server.");
  if (/[^!-~]/.test(token)) throw badInput("RALPH_FLEET_TOKEN holds a space or another character that no token has.");
  return { url, token };
}
