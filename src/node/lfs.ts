import { createHash, randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { UserError } from "@/core/errors";

/** Where Git LFS keeps an object's content under a git folder. */
export function lfsPath(gitFolder: string, oid: string): string {
  return join(gitFolder, "lfs/objects", oid.slice(0, 2), oid.slice(2, 4), oid);
}

/** The object appears whole and with the right content, or not at all. */
export async function saveLfsObject(gitFolder: string, oid: string, content: AsyncIterable<Uint8Array>): Promise<void> {
  const path = lfsPath(gitFolder, oid);
  const draft = `${path}.${randomUUID()}`;
  const hash = createHash("sha256");
  async function* hashed() {
    for await (const piece of content) {
      hash.update(piece);
      yield piece;
    }
  }
  await mkdir(dirname(path), { recursive: true });
  try {
    await pipeline(hashed, createWriteStream(draft, { flush: true }));
    if (hash.digest("hex") !== oid) throw new UserError("bad_input", `The LFS object ${oid} is damaged.`);
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}
