import type { Submodule } from "@/protocol/job";
import type { Hub } from "./hub";
import { SUBMODULE_MODE } from "./tree";

const MAX_SUBMODULES = 200;

export interface DeclaredSubmodule extends Submodule {
  /** As .gitmodules has it. Whoever wrote the commit chose it. */
  url: string;
  /** The path of the submodule that declares it, else "". */
  parent: string;
  /** Whether the hub has its commit. */
  isPresent: boolean;
}

const declarations = new WeakMap<Hub, { blob: string; list: { path: string; url: string }[] }>();

async function readDeclarations(hub: Hub, blob: string) {
  const known = declarations.get(hub);
  if (known?.blob === blob) return known.list;
  // A file that git cannot parse declares nothing.
  const listing = await hub.git(["config", "--no-includes", "--blob", blob, "--list", "-z"], { answers: [128] });
  const values = new Map(listing.split("\0").map((entry) => entry.split(/\n(.*)/s, 2) as [string, string | undefined]));
  const list = [...values]
    .filter(([key]) => /^submodule\..+\.path$/.test(key))
    .map(([key, path = ""]) => ({ path, url: values.get(key.replace(/path$/, "url")) ?? "" }));
  declarations.set(hub, { blob, list });
  return list;
}

/** A commit's submodules, outer ones first, with theirs in turn as far as the hub has them. */
export async function findSubmodules(hub: Hub, commit: string): Promise<DeclaredSubmodule[]> {
  const found = new Map<string, DeclaredSubmodule>();
  async function visit(id: string, parent: string): Promise<void> {
    const tree = await hub.treeOf(id);
    const file = await hub.entry(tree, ".gitmodules");
    for (const { path: own, url } of file ? await readDeclarations(hub, file.id) : []) {
      const entry = await hub.entry(tree, own);
      if (entry?.mode !== SUBMODULE_MODE || found.size >= MAX_SUBMODULES) continue;
      const path = parent ? `${parent}/${own}` : own;
      const isPresent = (await hub.findCommit(entry.id)) !== null;
      found.set(path, { path, commit: entry.id, url, parent, isPresent });
      if (isPresent) await visit(entry.id, path);
    }
  }
  await visit(commit, "");
  return [...found.values()];
}

/** Those that a worker can check out. */
export async function presentSubmodules(hub: Hub, commit: string): Promise<Submodule[]> {
  return (await findSubmodules(hub, commit)).flatMap(({ path, commit, isPresent }) =>
    isPresent ? { path, commit } : [],
  );
}

/** These commits, and those of their submodules. */
export async function withSubmodules(hub: Hub, commits: string[]): Promise<string[]> {
  const submodules = await Promise.all([...new Set(commits)].map((commit) => presentSubmodules(hub, commit)));
  return [...commits, ...submodules.flat().map(({ commit }) => commit)];
}
