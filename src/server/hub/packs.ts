import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { gitExit } from "./git";
import type { Hub } from "./hub";
import { keepSpareShells } from "./spare-shells";

const HEADER_BYTES = 12;
/** git's own threshold: below it loose objects are cheaper than one more pack. */
const UNPACK_LIMIT = 100;

const UNPACK = ["unpack-objects", "-q", "--strict"];
const INDEX = ["index-pack", "--stdin", "--fix-thin", "--strict"];
// Searching for new deltas costs more than sending the bytes.
const PACK = ["pack-objects", "--revs", "--stdout", "-q", "--delta-base-offset", "--window=0", "--compression=1"];

async function peekObjectCount(pack: Readable): Promise<number> {
  for (;;) {
    const header: Buffer | null = pack.read(HEADER_BYTES);
    if (header) pack.unshift(header);
    if (header || pack.readableEnded) return header?.length === HEADER_BYTES ? header.readUInt32BE(8) : 0;
    await Promise.race([once(pack, "readable"), once(pack, "end")]);
  }
}

/** Stores a pack from a worker. `--strict` refuses one with a broken link, or a path such as ".git". */
export async function receivePack(hub: Hub, pack: Readable): Promise<void> {
  const small = (await peekObjectCount(pack)) < UNPACK_LIMIT;
  const child = hub.spawn(small ? UNPACK : INDEX);
  child.stdout.resume();
  pack.on("error", () => child.stdin.destroy()).pipe(child.stdin);
  await gitExit(child);
}

/** Writes a pack of `wants`, less what the receiver's `haves` reach. */
export async function sendPack(hub: Hub, wants: string[], haves: string[], output: Writable): Promise<void> {
  const known = await Promise.all(haves.map(async (have) => ((await hub.findCommit(have)) ? [`^${have}`] : [])));
  const child = hub.spawn(PACK);
  child.stdin.end(`${[...wants, ...known.flat()].join("\n")}\n`);
  try {
    await Promise.all([pipeline(child.stdout, output, { end: false }), gitExit(child)]);
  } finally {
    child.stdout.destroy();
  }
  // The worker has its hands full now. Its snapshot and its next pack will need a process each.
  output.end(() => keepSpareShells(2));
}
