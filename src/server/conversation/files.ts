import { LRUCache } from "lru-cache";
import { findMentions } from "@/core/conversation/mentions";
import type { Hub } from "../hub/hub";

/** Completion asks with every key that is pressed. */
const listings = new LRUCache<string, string[]>({
  maxSize: 1_000_000,
  sizeCalculation: (paths) => paths.length + 1,
  ttl: 10 * 60_000,
});

export async function listPaths(hub: Hub, commit: string): Promise<string[]> {
  const key = `${hub.gitDir} ${commit}`;
  const known = listings.get(key);
  if (known) return known;
  const paths = (await hub.git(["ls-tree", "-r", "-z", "--name-only", commit])).split("\0").filter(Boolean);
  listings.set(key, paths);
  return paths;
}

export async function mentionedFiles(hub: Hub, commit: string, text: string): Promise<string[]> {
  return text.includes("@") ? findMentions(text, new Set(await listPaths(hub, commit))) : [];
}
