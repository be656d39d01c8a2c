import { quote } from "@/core/shell";
import type { CacheEntry } from "./setup-cache";
import { COPY } from "./setup-output";
import type { Workspace } from "./workspace";

const PNPM_STORE = ".local/share/pnpm/store";

/** Where in the home package managers keep their downloads. `.cache` has pip's, uv's, Go's and the browsers. */
const CACHE_FOLDERS = [
  ...[".cache", "Library/Caches", ".npm/_cacache", PNPM_STORE, ".yarn/berry/cache", ".bun/install/cache"],
  ...[".cargo/registry", ".cargo/git", "go/pkg/mod", ".m2/repository", ".gradle/caches", ".gradle/wrapper"],
  ...[".nuget/packages", ".composer/cache", ".hex/packages"],
];

/** Fills an empty home with what an earlier set-up downloaded. It gets a copy, so it can spoil nothing for the next. */
export async function copyCaches({ shell, inside }: Workspace, from: CacheEntry): Promise<void> {
  await shell.run(`cd ${quote(`${inside.setupCache}/${from.id}/home`)}
for folder in ${CACHE_FOLDERS.join(" ")}; do
  [ -d $folder ] || continue
  mkdir -p "$(dirname "$WORK/home/$folder")"; ${COPY} $folder/. "$WORK/home/$folder"
done`);
}

/** pnpm takes the workspace and the home for two disks, and would put its store into the checkout. */
export async function keepPnpmStoreAtHome({ shell, inside }: Workspace): Promise<void> {
  const store = `${inside.home}/${PNPM_STORE}`;
  await shell.run(`mkdir -p "$WORK/home/.config/pnpm"; cd "$WORK/home/.config/pnpm"
printf '%s\\n' ${quote(`store-dir=${store}`)} >rc
printf '%s\\n' ${quote(`storeDir: ${JSON.stringify(store)}`)} >config.yaml`);
}
