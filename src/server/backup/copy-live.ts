import { constants } from "node:fs";
import { copyFile, mkdir, readdir } from "node:fs/promises";
import { join } from "node:path";
import { errorCode } from "@/node/files";
import { KEY_FILE_PREFIX } from "../hub/credential";

const UNFINISHED = /^\.?tmp[_-]|\.(lock|tmp)$|^gc\.pid$|\.git\.new$/;

/**
 * A ref is copied before the objects, so that it names none that the copy lacks. Packs come last, as git puts an
 * object into its new pack before it removes it from anywhere else.
 */
const turnOf = (name: string) => Number(name === "objects" || name === "pack");

/** False if it has gone since it was listed. */
async function unlessGone(step: Promise<unknown>): Promise<boolean> {
  try {
    await step;
    return true;
  } catch (error) {
    if (errorCode(error) === "ENOENT") return false;
    throw error;
  }
}

async function copyEntries(from: string, to: string, copied: Set<string>): Promise<void> {
  // Among refs, any name may be a branch's.
  const isWanted = (name: string) =>
    /\.git\/refs(\/|$)/.test(from)
      ? !name.endsWith(".lock")
      : !UNFINISHED.test(name) && !name.startsWith(KEY_FILE_PREFIX);
  const entries = (await readdir(from, { withFileTypes: true }))
    .filter(({ name }) => isWanted(name) && !copied.has(name))
    .sort((one, other) => turnOf(one.name) - turnOf(other.name));
  await mkdir(to, { recursive: true });
  let isWhole = true;
  for (const entry of entries) {
    const [source, copy] = [join(from, entry.name), join(to, entry.name)];
    if (entry.isDirectory()) await copyLive(source, copy);
    else if (entry.isFile() && !(await unlessGone(copyFile(source, copy, constants.COPYFILE_FICLONE)))) isWhole = false;
    copied.add(entry.name);
  }
  // A pack that has gone was replaced by one that the listing may lack.
  if (!isWhole) await copyEntries(from, to, copied);
}

/** Copies a folder of hubs while git writes to them and repacks them. A folder that is not there counts as empty. */
export async function copyLive(from: string, to: string): Promise<void> {
  await unlessGone(copyEntries(from, to, new Set()));
}
