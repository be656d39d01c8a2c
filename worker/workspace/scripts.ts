import { quote } from "@/core/shell";

/**
 * Shell scripts for a workspace's own shell. $WORK is the workspace's folder, $GIT_WORK_TREE the tree that commands
 * see, and $GIT_DIR a git folder that only the worker can reach. $WORK/marker is as old as the last checkout.
 */

/** Without it, `find` could not enter such a folder, nor `rm` empty it. */
export const OPEN_FOLDERS = "-type d ! -perm -700 -exec chmod u+rwx {} \\;";

/** `rm -rf`, also for folders that were made read-only or unreadable. */
export const REMOVE = `remove() { rm -rf "$@" 2>/dev/null || { find "$@" ${OPEN_FOLDERS} 2>/dev/null || :; rm -rf "$@"; }; }`;

/**
 * Removes all that was touched since the checkout, for the next checkout to restore. It goes by the change time, which
 * no program can set back, because git overlooks much: modes, line endings, FIFOs, a .git in a tracked folder.
 * `touched` saves it a walk of the whole tree.
 */
export const cleanScript = (touched: string[] | null) => `${REMOVE}
cd "$WORK"
remove tree/.git export git/objects/?? git/objects/pack git/*.lock snapshot.pack
find ${touched ? `tree ${touched.map(quote).join(" ")} -maxdepth 0` : "tree"} \\( -name .git -prune -o ! -type d -cnewer marker \\) -exec rm -rf {} + \\
  -o -type d ! -perm 755 -exec chmod a-st,u=rwx,go=rx {} \\;
git clean -ffdxq`;

export const WIPE = `${REMOVE}
cd "$WORK"
remove marker tree home parked export git/objects/?? git/objects/pack git/*.lock git/index snapshot.pack
mkdir -m 755 tree home`;

export const EMPTY_HOME = `${REMOVE}
cd "$WORK"
chmod 755 home
remove home/* home/.[!.]* home/..?*`;

/** Commits the index on `parent`, packs what is new as the snapshot, and prints the commit. */
export const packSnapshot = (parent: string) => `tree=$(git write-tree --missing-ok)
commit=$(git commit-tree -p ${parent} -m Snapshot "$tree")
printf '%s\\n' "$commit" ^${parent} | git pack-objects --revs --stdout -q >"$WORK/snapshot.pack"
echo "$commit"`;
