import { existsSync, mkdirSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { errorCode } from "./files";

export const loosePath = (objects: string, id: string) => join(objects, id.slice(0, 2), id.slice(2));

/** With git's own prefix, so that it passes over what a crash leaves. */
export const draftPath = (objects: string, name: string) => join(objects, `tmp_obj_${name}`);

/** A repack removes the folders that it empties, and git makes them again, at any moment. */
export function placeLoose(objects: string, id: string, draft: string): void {
  const path = loosePath(objects, id);
  try {
    renameSync(draft, path);
  } catch (error) {
    if (errorCode(error) !== "ENOENT" || !existsSync(draft)) throw error;
    mkdirSync(dirname(path), { recursive: true });
    placeLoose(objects, id, draft);
  }
}

/**
 * What the hub sends in place of a pack when a mirror lacks only a few objects: git's own files, in base64, by id.
 * A pack would cost a process at each end, to inflate each object and deflate it again.
 */
export type LooseObjects = Record<string, string>;

/** Geometric: it joins the loose objects and only the small packs, and keeps every object, whether a ref reaches it or not. */
export const REPACK = [
  "repack",
  "-d",
  "-n",
  "-q",
  "--geometric=2",
  "--no-write-bitmap-index",
  "--threads=1",
  "--window=2",
];
