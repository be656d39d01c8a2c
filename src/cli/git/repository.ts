import { realpathSync } from "node:fs";
import { basename, dirname } from "node:path";
import { badInput } from "../failures";
import { git, tryGit } from "./git";

export interface Repository {
  /** The top of this working tree. */
  root: string;
  /** The same for all worktrees of a repository, which so share a project. */
  path: string;
}

export interface Branch {
  commit: string;
  /** Where it is checked out, else "". */
  worktree: string;
}

async function locate(): Promise<Repository | { problem: string }> {
  const args = ["rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir"];
  const { ok, stdout, stderr } = await tryGit(process.cwd(), args);
  const [root, gitFolder] = stdout.split("\n");
  if (!ok || !root || !gitFolder) return { problem: stderr };
  return { root, path: realpathSync(basename(gitFolder) === ".git" ? dirname(gitFolder) : gitFolder) };
}

export async function findRepository(): Promise<Repository | null> {
  const found = await locate();
  return "problem" in found ? null : found;
}

export async function openRepository(): Promise<Repository> {
  const found = await locate();
  if (!("problem" in found)) return found;
  if (!found.problem.includes("not a git repository")) throw badInput(`git cannot work here: ${found.problem}`);
  throw badInput(
    `${process.cwd()} is not in a git repository. Go to one, name one with --project-dir, or run \`git init\`.`,
  );
}

export async function findCommit(cwd: string, revision: string): Promise<string | null> {
  const { ok, stdout } = await tryGit(cwd, [
    "rev-parse",
    "--quiet",
    "--verify",
    "--end-of-options",
    `${revision}^{commit}`,
  ]);
  return ok ? stdout : null;
}

export async function readBranches(cwd: string): Promise<{ branches: Map<string, Branch>; defaultBranch: string }> {
  const format = "--format=%(refname)%00%(objectname)%00%(HEAD)%00%(symref)%00%(worktreepath)";
  const listing = await git(cwd, ["for-each-ref", format, "refs/heads/", "refs/remotes/origin/HEAD"]);
  const branches = new Map<string, Branch>();
  let [ofOrigin, current]: (string | undefined)[] = [];
  for (const line of listing.split("\n").filter(Boolean)) {
    const [ref = "", commit = "", head, target = "", worktree = ""] = line.split("\0");
    const name = ref.replace("refs/heads/", "");
    if (name === ref) ofOrigin = target.replace("refs/remotes/origin/", "");
    else branches.set(name, { commit, worktree });
    if (head === "*") current = name;
  }
  const usual = ["main", "master", "trunk"].find((name) => branches.has(name));
  if (branches.size === 0) current = (await tryGit(cwd, ["symbolic-ref", "--short", "HEAD"])).stdout;
  return { branches, defaultBranch: ofOrigin || usual || current || "main" };
}

/** Paths from the root. An untracked folder counts as one, with a closing slash. */
export async function uncommittedPaths(cwd: string): Promise<string[]> {
  const listing = await git(cwd, ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal"]);
  return listing
    .split("\0")
    .filter(Boolean)
    .map((entry) => entry.slice(3));
}
