import { UserError } from "@/core/errors";
import { runInputSchema } from "@/protocol/inputs";
import { commitSchema } from "@/protocol/worker";
import { defineOperation } from "../operation";
import { openHubWith } from "./open-hub";
import { PLAIN_DIFF, readGit } from "./read-git";

const MAX_FILES = 1_000;
const MAX_LISTING_BYTES = 32 * 1024 * 1024;
const SUBMODULE_MODE = "160000";
const STATUSES = { A: "added", D: "deleted", R: "renamed" } as const;

export interface ChangedFile {
  path: string;
  /** Differs from `path` for a rename. */
  oldPath: string;
  status: "added" | "deleted" | "renamed" | "modified";
  kind: "text" | "binary" | "submodule";
  /** Object ids; null on the side where the file does not exist. */
  before: string | null;
  after: string | null;
  modeChange: string | null;
  added: number;
  removed: number;
}

/** The files that differ between two commits. Without `from`, those that `to` changed in its first parent. */
export const listChangedFiles = defineOperation({
  permission: "read",
  input: runInputSchema.extend({ from: commitSchema.optional(), to: commitSchema }),
  async run(context, { run, from, to }) {
    const hub = await openHubWith(context, run, "commit", [from ?? null, to]);
    const commits = from ? [from, to] : ["--root", "--diff-merges=first-parent", "--no-commit-id", to];
    const listing = await readGit(
      hub,
      ["diff-tree", "-r", "-z", "--find-renames", "--raw", "--numstat", ...PLAIN_DIFF, ...commits],
      MAX_LISTING_BYTES,
    );
    if (listing.cut) throw new UserError("bad_input", "This change has too many files to list. Fetch the branch.");
    const files = parseListing(listing.bytes.toString());
    return {
      files: files.slice(0, MAX_FILES),
      fileCount: files.length,
      added: files.reduce((sum, file) => sum + file.added, 0),
      removed: files.reduce((sum, file) => sum + file.removed, 0),
    };
  },
});

/** Git prints a raw record for every file, then their line counts in the same order. */
function parseListing(listing: string): ChangedFile[] {
  const fields = listing.split("\0");
  let position = 0;
  const next = () => fields[position++] ?? "";
  const files: ChangedFile[] = [];
  while (fields[position]?.startsWith(":")) {
    const [oldMode, mode, before, after, change = ""] = next().slice(1).split(" ");
    const status = STATUSES[change[0] as keyof typeof STATUSES] ?? ("modified" as const);
    const oldPath = next();
    const exists = { before: change !== "A", after: change !== "D" };
    files.push({
      oldPath,
      path: status === "renamed" ? next() : oldPath,
      status,
      kind: oldMode === SUBMODULE_MODE || mode === SUBMODULE_MODE ? "submodule" : "text",
      before: (exists.before && before) || null,
      after: (exists.after && after) || null,
      modeChange: exists.before && exists.after && oldMode !== mode ? `${oldMode} → ${mode}` : null,
      added: 0,
      removed: 0,
    });
  }
  for (const file of files) {
    const [added, removed] = next().split("\t");
    if (file.status === "renamed") position += 2;
    if (added === "-") file.kind = "binary";
    else Object.assign(file, { added: Number(added), removed: Number(removed) });
  }
  return files;
}
