import { randomUUID } from "node:crypto";
import { createReadStream, createWriteStream, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { readStart } from "@/node/files";
import { gitExit, runGitOnFiles } from "./git";
import type { Hub } from "./hub";
import { readLooseUpdate } from "./loose-update";

const HEADER_BYTES = 12;
/** git's own threshold: below it loose objects are cheaper than one more pack. */
const UNPACK_LIMIT = 100;

const UNPACK = ["unpack-objects", "-q", "--strict"];
const INDEX = ["index-pack", "--stdin", "--fix-thin", "--strict"];
// Searching for new deltas costs more than sending the bytes.
const PACK = ["pack-objects", "--revs", "--stdout", "-q", "--delta-base-offset", "--window=0", "--compression=1"];

function countObjects(pack: string): number {
  return readStart(pack, HEADER_BYTES).readUInt32BE(HEADER_BYTES - 4);
}

/** Named as locks are, so that the next start removes what a crash leaves. */
async function withScratchFiles(hub: Hub, use: (input: string, output: string) => Promise<void>): Promise<void> {
  const stem = join(hub.gitDir, randomUUID());
  const files = [`${stem}-in.lock`, `${stem}-out.lock`] as const;
  try {
    await use(...files);
  } finally {
    for (const file of files) rmSync(file, { force: true });
  }
}

/** Stores a pack from a worker. `--strict` refuses one with a broken link, or a path such as ".git". */
export async function receivePack(hub: Hub, pack: Readable): Promise<void> {
  await withScratchFiles(hub, async (file) => {
    // A full disk must not end the request, whose answer tells the worker to wait.
    await pipeline(pack.iterator({ destroyOnReturn: false }), createWriteStream(file));
    await runGitOnFiles(hub.gitDir, countObjects(file) < UNPACK_LIMIT ? UNPACK : INDEX, file);
  });
}

/** Writes `wants`, less what the receiver's `haves` reach: as `LooseObjects` in JSON, or else as a pack. */
export async function sendObjects(hub: Hub, wants: string[], haves: string[], output: Writable): Promise<void> {
  const loose = await readLooseUpdate(hub, wants, haves);
  if (loose) return void output.end(JSON.stringify(loose));
  const known = await Promise.all(haves.map(async (have) => ((await hub.findCommit(have)) ? [`^${have}`] : [])));
  const revisions = `${[...wants, ...known.flat()].join("\n")}\n`;
  if (known.flat().length > 0) {
    return withScratchFiles(hub, async (request, pack) => {
      writeFileSync(request, revisions);
      await runGitOnFiles(hub.gitDir, PACK, request, pack);
      await pipeline(createReadStream(pack), output);
    });
  }
  // A whole history is streamed.
  const child = hub.spawn(PACK);
  child.stdin.end(revisions);
  try {
    await Promise.all([pipeline(child.stdout, output, { end: false }), gitExit(child)]);
  } finally {
    child.stdout.destroy();
  }
  output.end();
}
