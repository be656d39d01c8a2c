import { UserError } from "@/core/errors";
import { KeyedLock } from "../keyed-lock";
import { GitError, type GitOptions } from "./git";
import type { Hub } from "./hub";

export interface Source {
  sourceKind: string;
  source: string;
}

const TIMEOUT_MS = 15 * 60_000;
const fetching = new KeyedLock();

/** Only here does git get the server's own environment, whose SSH agent or credential helper opens a private remote. */
function remoteOptions({ sourceKind }: Source): GitOptions {
  const own = Object.entries(process.env).filter(
    ([name]) => !/^GIT_(?!SSH|SSL|ASKPASS|CONFIG_(GLOBAL|SYSTEM))/.test(name),
  );
  return {
    timeoutMs: TIMEOUT_MS,
    env: {
      GIT_CONFIG_GLOBAL: undefined,
      GIT_CONFIG_NOSYSTEM: undefined,
      GIT_SSH_COMMAND: process.env.GIT_SSH ? undefined : "ssh -o BatchMode=yes",
      ...Object.fromEntries(own),
      GIT_TERMINAL_PROMPT: "0",
      GIT_ALLOW_PROTOCOL: sourceKind === "path" ? "file" : "https:http:ssh:git",
    },
  };
}

async function contact(hub: Hub, project: Source, args: string[]): Promise<string> {
  try {
    return await hub.git(args, remoteOptions(project));
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw new UserError("bad_input", `git could not read ${project.source}: ${error.stderr.trim().split("\n")[0]}`);
  }
}

export async function readDefaultBranch(hub: Hub, project: Source): Promise<string> {
  const listing = await contact(hub, project, ["ls-remote", "--symref", "--", project.source, "HEAD", "refs/heads/*"]);
  const branches: string[] = listing.match(/(?<=\trefs\/heads\/).+/g) ?? [];
  const named = /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1];
  const branch = [named, "main", "master", branches[0]].find((name) => name !== undefined && branches.includes(name));
  if (!branch)
    throw new UserError("bad_input", `${project.source} has no commits yet. Make a first commit, then add it.`);
  return branch;
}

/** Fetches the source's branches, and answers with their commits by name. */
export function fetchBranches(hub: Hub, project: Source): Promise<Map<string, string>> {
  if (project.sourceKind === "upload") {
    throw new UserError(
      "bad_input",
      "This project's repository is on another machine. Start its runs there, with ralph-fleet run.",
    );
  }
  return fetching.run(hub.gitDir, async () => {
    const options = [
      "--quiet",
      "--prune",
      "--no-tags",
      "--update-shallow",
      "--no-write-fetch-head",
      "--no-recurse-submodules",
    ];
    await contact(hub, project, ["fetch", ...options, "--", project.source, "+refs/heads/*:refs/remotes/origin/*"]);
    const listing = await hub.git([
      "for-each-ref",
      "--format=%(objectname) %(refname:lstrip=3)",
      "refs/remotes/origin/",
    ]);
    const lines = listing.split("\n").filter(Boolean);
    return new Map(lines.map((line) => [line.slice(41), line.slice(0, 40)]));
  });
}

export async function fetchDefaultBranch(hub: Hub, project: Source & { defaultBranch: string }) {
  const branches = await fetchBranches(hub, project);
  const commit = branches.get(project.defaultBranch);
  if (!commit) throw new UserError("bad_input", `${project.source} has no branch "${project.defaultBranch}".`);
  return { commit, branches };
}
