import { existsSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { extract } from "tar";
import { messageOf, UserError } from "@/core/errors";
import { errorCode } from "@/node/files";
import { homePaths } from "@/node/home";
import { MANIFEST_FILE, type Manifest, manifestSchema } from "./manifest";

export async function unpackBackup(file: string, folder: string): Promise<Manifest> {
  await mkdir(folder);
  try {
    extract({
      ...{ file, cwd: folder, sync: true, strict: true, preserveOwner: false },
      // Output that repeats itself packs better than tar expects of an honest file.
      maxDecompressionRatio: Number.POSITIVE_INFINITY,
      filter: (_path, entry) => "type" in entry && (entry.type === "File" || entry.type === "Directory"),
    });
    if (![homePaths(folder).secretKey, join(folder, MANIFEST_FILE)].every((path) => existsSync(path))) {
      throw new Error("it lacks the manifest or the secrets key");
    }
    return manifestSchema.parse(JSON.parse(await readFile(join(folder, MANIFEST_FILE), "utf8")));
  } catch (cause) {
    const isOfTheMachine = /^E[A-Z]+$/.test(String(errorCode(cause)));
    const problem = isOfTheMachine ? "cannot be unpacked" : "is not a whole backup of Ralph Fleet";
    throw new UserError("bad_input", `${file} ${problem} (${messageOf(cause)}). Nothing was changed.`, { cause });
  }
}
