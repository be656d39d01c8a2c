import { readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import type { SecretFile } from "@/core/project/files";
import { badInput } from "../failures";
import { explainReading } from "../read-file";

/** Each of `--secret-file PATH` goes to the same place in the workspace; `--secret-file PATH=SOURCE` takes its content from SOURCE. */
export async function readSecretFiles(root: string, flags: string[] = []): Promise<SecretFile[]> {
  if (flags.length === 0) return [];
  const { FILE_TOO_LARGE, MAX_FILE_BYTES, mergeFiles } = await import("@/core/project/files");
  const files = flags.map((flag) => {
    const [place = "", source = place] = flag.split(/=(.*)/s, 2);
    const bytes = explainReading(source, () => {
      if (statSync(source).size > MAX_FILE_BYTES) throw new Error(`${FILE_TOO_LARGE}.`);
      return readFileSync(source);
    });
    // The file itself may be a link to where the secret is kept.
    const own = source === place ? join(realpathSync(dirname(place)), basename(place)) : resolve(place);
    const path = relative(root, own);
    if (/^\.\.(\/|$)/.test(path)) {
      throw badInput(
        `--secret-file ${place}: it is outside the repository. Name its place inside: --secret-file .env=${source}`,
      );
    }
    return { path, base64: bytes.toString("base64") };
  });
  return mergeFiles(files);
}
