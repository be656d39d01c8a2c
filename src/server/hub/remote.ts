import { UserError } from "@/core/errors";
import { EMPTY_ROOT } from "@/core/project/empty-root";
import { KeyedLock } from "../keyed-lock";
import type { AddressGuard } from "./address-guard";
import { type Credential, withCredential } from "./credential";
import { GitError, type GitOptions } from "./git";
import type { Hub } from "./hub";
import { objectId, writeObject } from "./object-writer";

export interface Source {
  sourceKind: string;
  source: string;
}

export interface Remote extends Source {
  credential: Credential | null;
  usesServerLogin: boolean;
  guard: AddressGuard;
}

export const FETCH_OPTIONS = [
  "--quiet",
  "--no-tags",
  "--update-shallow",
  "--no-write-fetch-head",
  "--no-recurse-submodules",
];

const REFUSED = /Authentication failed|could not read Username|Permission denied|error: 40[13]/;
const REDIRECTED = /error: 30\d/;
const GIVE_THE_END = " It redirects. Give the address that it leads to, which often ends in .git.";
const TIMEOUT_MS = 15 * 60_000;
const fetching = new KeyedLock();

const ANONYMOUS_SSH = "ssh -F /dev/null -o BatchMode=yes -o IdentityFile=none -o IdentityAgent=none";
const ROUTE_VARIABLES = /^((https?|all|no)_proxy|GIT_SSL_CA(INFO|PATH)|SSL_CERT_(FILE|DIR))$/i;

/** Else whoever may add a project could read each repository that the server's user can, its own disk's too. */
function anonymousEnvironment() {
  const route = Object.entries(process.env).filter(([name]) => ROUTE_VARIABLES.test(name));
  return { ...Object.fromEntries(route), HOME: "/dev/null", GIT_SSH_COMMAND: ANONYMOUS_SSH };
}

/** Only here does git get the server's own environment, whose SSH agent or credential helper opens a private remote. */
function ownEnvironment() {
  const own = Object.entries(process.env).filter(
    ([name]) => !/^GIT_(?!SSH|SSL|ASKPASS|CONFIG_(GLOBAL|SYSTEM))/.test(name),
  );
  return {
    GIT_CONFIG_GLOBAL: undefined,
    GIT_CONFIG_NOSYSTEM: undefined,
    GIT_SSH_COMMAND: process.env.GIT_SSH ? undefined : "ssh -o BatchMode=yes",
    ...Object.fromEntries(own),
  };
}

function remoteOptions({ sourceKind, usesServerLogin }: Remote, signIn: Record<string, string>): GitOptions {
  return {
    env: {
      ...(usesServerLogin ? ownEnvironment() : anonymousEnvironment()),
      ...signIn,
      GIT_TERMINAL_PROMPT: "0",
      GIT_ALLOW_PROTOCOL: `https:http:ssh:git${sourceKind === "path" ? ":file" : ""}`,
    },
  };
}

/** Runs a git command that reaches `address`: the remote, or one of its submodules. */
export async function contact(
  hub: Hub,
  remote: Remote,
  args: string[],
  address = remote.source,
  timeoutMs = TIMEOUT_MS,
): Promise<string> {
  const options = await remote.guard(address);
  try {
    return await withCredential(hub.gitDir, remote.source, remote.credential, (signIn) =>
      hub.git([...options, ...args], { ...remoteOptions(remote, signIn), timeoutMs }),
    );
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    const isPush = args[0] === "push";
    const [cause] = /(?<=^ ! ).*/m.exec(error.stderr) ?? error.stderr.trim().split("\n");
    const advice = remote.credential
      ? "Check the token or deploy key."
      : "If it is private, give a token or deploy key.";
    const fix = REFUSED.test(error.stderr) ? ` ${advice}` : REDIRECTED.test(error.stderr) ? GIVE_THE_END : "";
    throw new UserError(
      "bad_input",
      `git could not ${isPush ? "write to" : "read"} ${address}: ${cause?.trim().replace(/\.?$/, ".")}${fix}`,
    );
  }
}

/** "main" for a repository without commits. */
export async function readDefaultBranch(hub: Hub, remote: Remote): Promise<string> {
  const listing = await contact(hub, remote, ["ls-remote", "--symref", "--", remote.source, "HEAD", "refs/heads/*"]);
  const branches: string[] = listing.match(/(?<=\trefs\/heads\/).+/g) ?? [];
  const named = /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1];
  return [named, "main", "master", branches[0]].find((name) => name !== undefined && branches.includes(name)) ?? "main";
}

/** Fetches the source's branches, and answers with their commits by name. */
export function fetchBranches(hub: Hub, remote: Remote): Promise<Map<string, string>> {
  if (remote.sourceKind === "upload") {
    throw new UserError(
      "bad_input",
      "This project's repository is on another machine. Start its runs there, with ralph-fleet run.",
    );
  }
  return fetching.run(hub.gitDir, async () => {
    const refspec = "+refs/heads/*:refs/remotes/origin/*";
    await contact(hub, remote, ["fetch", ...FETCH_OPTIONS, "--prune", "--", remote.source, refspec]);
    const listing = await hub.git([
      "for-each-ref",
      "--format=%(objectname) %(refname:lstrip=3)",
      "refs/remotes/origin/",
    ]);
    const lines = listing.split("\n").filter(Boolean);
    return new Map(lines.map((line) => [line.slice(41), line.slice(0, 40)]));
  });
}

export async function writeEmptyRoot(hub: Hub): Promise<string> {
  await writeObject(hub.gitDir, objectId("tree", Buffer.alloc(0)), "tree", Buffer.alloc(0));
  await writeObject(hub.gitDir, EMPTY_ROOT.id, "commit", Buffer.from(EMPTY_ROOT.text));
  return EMPTY_ROOT.id;
}

export async function fetchDefaultBranch(hub: Hub, remote: Remote, defaultBranch: string) {
  const branches = await fetchBranches(hub, remote);
  if (branches.size === 0) return { commit: await writeEmptyRoot(hub), branches };
  // It may have been renamed, or the repository had no commits when it was added.
  const commit = branches.get(defaultBranch) ?? branches.get(await readDefaultBranch(hub, remote));
  if (!commit) throw new UserError("bad_input", `${remote.source} has no branch "${defaultBranch}".`);
  return { commit, branches };
}
