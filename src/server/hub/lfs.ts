import { existsSync } from "node:fs";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import { lfsPath } from "@/node/lfs";
import type { Hub } from "./hub";

/** The sizes that a pointer file can have. */
const [MIN_POINTER_BYTES, MAX_POINTER_BYTES] = [126, 146];
const POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\noid sha256:([0-9a-f]{64})\nsize \d+\n$/;

/** By blob: the object that it points to, else "". */
const pointers = new LRUCache<string, string>({ max: 100_000 });

export function readPointer(content: Buffer | null): string | undefined {
  return content && content.length <= MAX_POINTER_BYTES ? POINTER.exec(content.toString())?.[1] : undefined;
}

export const hasLfsObject = (hub: Hub, oid: string) => existsSync(lfsPath(hub.gitDir, oid));

/** The LFS objects that these commits point to. */
async function findLfsObjects(hub: Hub, commits: string[]): Promise<string[]> {
  const blobs = new Set<string>();
  for (const commit of new Set(commits)) {
    const listing = await hub.git(["ls-tree", "-r", "--format=%(objectname) %(objectsize)", commit]);
    for (const line of listing.split("\n")) {
      const size = Number(line.slice(41));
      if (size >= MIN_POINTER_BYTES && size <= MAX_POINTER_BYTES) blobs.add(line.slice(0, 40));
    }
  }
  const oids = await Promise.all(
    [...blobs].map(async (blob) => {
      const oid = pointers.get(blob) ?? readPointer(await hub.readBlob(blob)) ?? "";
      pointers.set(blob, oid);
      return oid;
    }),
  );
  return oids.filter(Boolean);
}

/** Those that the hub has. It costs no process in a project without LFS. */
export async function presentLfsObjects(hub: Hub, commits: string[]): Promise<string[]> {
  if (!existsSync(join(hub.gitDir, "lfs/objects"))) return [];
  return (await findLfsObjects(hub, commits)).filter((oid) => hasLfsObject(hub, oid));
}

export async function missingLfsObjects(hub: Hub, commit: string): Promise<string[]> {
  return (await findLfsObjects(hub, [commit])).filter((oid) => !hasLfsObject(hub, oid));
}
