import { createHash, randomUUID } from "node:crypto";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { deflateSync } from "node:zlib";

export type ObjectType = "blob" | "tree" | "commit";

function frame(type: ObjectType, content: Buffer): Buffer {
  return Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]);
}

export function objectId(type: ObjectType, content: Buffer): string {
  return createHash("sha1").update(frame(type, content)).digest("hex");
}

/** Writes a loose object as git would, and flushes it: the database may name it as soon as this returns. */
export async function writeObject(gitDir: string, id: string, type: ObjectType, content: Buffer): Promise<void> {
  const folder = join(gitDir, "objects", id.slice(0, 2));
  // git's own prefix, so that its housekeeping removes what a crash leaves.
  const temporary = join(folder, `tmp_obj_${randomUUID()}`);
  await mkdir(folder, { recursive: true });
  await writeFile(temporary, deflateSync(frame(type, content), { level: 1 }), { mode: 0o444, flush: true });
  await rename(temporary, join(folder, id.slice(2)));
}
