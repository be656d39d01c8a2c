import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { errorCode } from "@/node/files";
import { type LooseObjects, loosePath } from "@/node/loose-objects";
import type { Hub } from "./hub";
import { FOLDER_MODE, SUBMODULE_MODE } from "./tree";

const MAX_OBJECTS = 200;
const MAX_BYTES = 2 * 1024 * 1024;

/** Adds the objects of the tree `after` that `before` does not have in the same place. */
async function addChanged(hub: Hub, before: string | undefined, after: string, ids: Set<string>): Promise<void> {
  if (before === after) return;
  ids.add(after);
  const old = before === undefined ? undefined : await hub.tree(before);
  for (const [name, { mode, id }] of await hub.tree(after)) {
    if (ids.size > MAX_OBJECTS) return;
    const was = old?.get(name);
    if ((was?.id === id && was.mode === mode) || mode === SUBMODULE_MODE) continue;
    if (mode === FOLDER_MODE) await addChanged(hub, was?.mode === FOLDER_MODE ? was.id : undefined, id, ids);
    else ids.add(id);
  }
}

/** Null unless each want is a short, straight line of commits on one of the haves. */
async function listNewObjects(hub: Hub, wants: string[], haves: string[]): Promise<Set<string> | null> {
  const ids = new Set<string>();
  for (let id of wants) {
    while (!haves.includes(id) && !ids.has(id)) {
      const { tree, parents } = await hub.commit(id);
      const parent = parents.length === 1 ? parents[0] : undefined;
      const parentTree = parent && (await hub.findCommit(parent))?.tree;
      if (!parent || !parentTree) return null;
      await addChanged(hub, parentTree, tree, ids.add(id));
      if (ids.size > MAX_OBJECTS) return null;
      id = parent;
    }
  }
  return ids;
}

/** What a mirror lacks, as after a landing. Null if that is much, or some of it has been packed. */
export async function readLooseUpdate(hub: Hub, wants: string[], haves: string[]): Promise<LooseObjects | null> {
  const ids = haves.length > 0 && (await listNewObjects(hub, wants, haves));
  if (!ids) return null;
  const files = [...ids].map((id) => ({ id, path: loosePath(join(hub.gitDir, "objects"), id) }));
  try {
    if (files.reduce((bytes, { path }) => bytes + statSync(path).size, 0) > MAX_BYTES) return null;
    return Object.fromEntries(files.map(({ id, path }) => [id, readFileSync(path, "base64")]));
  } catch (error) {
    if (errorCode(error) === "ENOENT") return null;
    throw error;
  }
}
