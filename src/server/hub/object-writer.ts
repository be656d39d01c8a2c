import { createHash, randomUUID } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { deflate } from "node:zlib";
import { draftPath, placeLoose } from "@/node/loose-objects";

export type ObjectType = "blob" | "tree" | "commit";

const header = (type: ObjectType, content: Buffer) => Buffer.from(`${type} ${content.length}\0`);

export function objectId(type: ObjectType, content: Buffer): string {
  return createHash("sha1").update(header(type, content)).update(content).digest("hex");
}

/** Writes a loose object as git would, and flushes it: the database may name it as soon as this returns. */
export async function writeObject(gitDir: string, id: string, type: ObjectType, content: Buffer): Promise<void> {
  const objects = join(gitDir, "objects");
  const draft = draftPath(objects, randomUUID());
  const deflated = await promisify(deflate)(Buffer.concat([header(type, content), content]), { level: 1 });
  await writeFile(draft, deflated, { mode: 0o444, flush: true });
  placeLoose(objects, id, draft);
}
