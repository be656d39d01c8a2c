import { isUtf8 } from "node:buffer";
import { UserError } from "@/core/errors";
import type { Hub } from "./hub";
import { objectId } from "./object-writer";
import type { TreeEntry } from "./tree";

/** The file's entry and bytes, if reading them as `text` has lost some. */
async function findUndecoded(hub: Hub, tree: string, path: string, text: string | null) {
  const entry = text?.includes("\uFFFD") ? await hub.entry(tree, path) : undefined;
  const bytes = entry && (await hub.readBlob(entry.id));
  return entry && bytes && !isUtf8(bytes) ? { entry, bytes } : null;
}

/** For a file that a person gives as input. */
export async function readUtf8(hub: Hub, tree: string, path: string): Promise<string | null> {
  const text = await hub.readText(tree, path);
  if (await findUndecoded(hub, tree, path, text))
    throw new UserError("bad_input", `Cannot read ${path}: It is not UTF-8. Save it as that.`);
  return text;
}

/** The edit that turns a file's text `before` into `after`. What is only appended to keeps its bytes, in any encoding. */
export async function editOf(
  hub: Hub,
  tree: string,
  path: string,
  before: string,
  after: string,
): Promise<string | TreeEntry> {
  const found = await findUndecoded(hub, tree, path, before);
  const kept = before.trimEnd();
  if (!found || !after.startsWith(kept)) return after;
  const keptBytes = found.bytes.length - Buffer.byteLength(before.slice(kept.length));
  const content = Buffer.concat([found.bytes.subarray(0, keptBytes), Buffer.from(after.slice(kept.length))]);
  const id = objectId("blob", content);
  await hub.write({ type: "blob", id, content });
  return { ...found.entry, id };
}
