import { join } from "node:path";
import { readIfPresent, writePrivateFile } from "@/node/files";
import { dataFolder, prepareDataFolder } from "@/node/home";
import { badInput } from "../failures";
import type { Address } from "./api";

/** The alias of the data folder's own server. */
export const LOCAL = "local";

export interface Remote extends Address {
  alias: string;
}

export interface Remotes {
  /** The alias that commands use unless told another. */
  current: string;
  remotes: Remote[];
}

const remotesFile = () => join(dataFolder(), "remotes.json");

function isRemote(value: Partial<Remote> | null): boolean {
  return [value?.alias, value?.url, value?.token].every((field) => typeof field === "string");
}

/** Checked by hand, as every command reads this file and zod is slow to load. */
export function readRemotes(): Remotes {
  const text = readIfPresent(remotesFile());
  if (text === null) return { current: LOCAL, remotes: [] };
  try {
    const { current, remotes } = JSON.parse(text.trim());
    if (typeof current === "string" && remotes.every(isRemote)) return { current, remotes };
  } catch {
    // The parser's message may quote a token.
  }
  throw badInput(`${remotesFile()} is damaged. Delete it, and sign in again with \`ralph-fleet login\`.`);
}

export function writeRemotes(remotes: Remotes): void {
  prepareDataFolder(dataFolder());
  writePrivateFile(remotesFile(), `${JSON.stringify(remotes, null, 2)}\n`);
}

export function findRemote({ remotes }: Remotes, alias: string): Remote {
  const remote = remotes.find((each) => each.alias === alias);
  if (!remote) throw badInput(`There is no remote "${alias}". See \`ralph-fleet remote list\`.`);
  return remote;
}

export function originOf(text: string, what: string): string {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol)) return url.origin;
  throw badInput(`${what} must be an address such as https://ralph.example.com.`);
}
