import { createReadStream, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { quote } from "@/core/shell";
import { lfsPath, saveLfsObject } from "@/node/lfs";
import { listFolder } from "../files";
import type { ServerLink } from "../link/server-link";

/**
 * Git's filter for LFS files. git-lfs itself would have to be installed, and would obey the repository's .lfsconfig.
 * Content comes from the mirror, beside this script. New content goes to `new-lfs` in the git folder.
 */
const FILTER = `set -e
new=\${GIT_DIR:-$(git rev-parse --git-dir)}/new-lfs; mkdir -p "$new"
given=$new/given-$$; trap 'rm -f "$given"' EXIT; cat >"$given"
size=$(($(wc -c <"$given"))) oid=
if [ $size -lt 1024 ] && head -n 1 "$given" | grep -qx 'version https://git-lfs.github.com/spec/v1'; then
  oid=$(sed -n 's/^oid sha256:\\([0-9a-f]\\{64\\}\\)$/\\1/p' "$given")
fi
locate() { rest=\${oid#??}; kept=\${0%/*}/objects/\${oid%"$rest"}/\${rest%"\${rest#??}"}/$oid; }
if [ "$1" = smudge ] && [ "$oid" ]; then
  locate
  for file in "$kept" "$new/$oid"; do [ ! -f "$file" ] || { cat "$file"; exit; }; done
elif [ "$1" = clean ] && [ -z "$oid" ] && [ $size -gt 0 ]; then
  oid=$(${process.platform === "darwin" ? "shasum -a 256" : "sha256sum"} <"$given"); oid=\${oid%% *}; locate
  [ -f "$kept" ] || mv "$given" "$new/$oid"
  printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:%s\\nsize %s\\n' "$oid" $size; exit
fi
cat "$given"
`;

/** `objects` is the mirror's folder, which every box sees read-only. */
export function installLfsFilter(objects: string): void {
  mkdirSync(join(objects, "lfs"), { recursive: true });
  writeFileSync(join(objects, "lfs/filter.sh"), FILTER);
}

/** For a git folder's config. `objects` is the mirror's folder as a box sees it. */
export function lfsConfig(objects: string): string {
  const run = (action: string) =>
    JSON.stringify(`sh ${quote(`${objects}/lfs/filter.sh`).replaceAll("%", "%%")} ${action}`);
  return `[filter "lfs"]\nclean = ${run("clean")}\nsmudge = ${run("smudge")}\nrequired = true\n`;
}

export async function downloadLfsObjects(
  objects: string,
  oids: string[],
  download: (oid: string, save: (content: AsyncIterable<Uint8Array>) => Promise<void>) => Promise<void>,
): Promise<void> {
  for (const oid of oids) {
    if (!existsSync(lfsPath(objects, oid))) await download(oid, (content) => saveLfsObject(objects, oid, content));
  }
}

/** Sends the content behind a snapshot's new pointers. It must be in the hub before they are. */
export async function uploadLfsObjects(server: ServerLink, lease: string, gitFolder: string): Promise<void> {
  const folder = join(gitFolder, "new-lfs");
  if (!existsSync(folder)) return;
  for (const name of listFolder(folder)) {
    if (/^[0-9a-f]{64}$/.test(name))
      await server.uploadLfsObject(lease, name, () => createReadStream(join(folder, name)));
    rmSync(join(folder, name), { force: true });
  }
}
