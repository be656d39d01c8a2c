import type { Address } from "../connection/api";
import { type GitConfig, git, tryGit } from "./git";

/** The server's copy of a project's repository. */
export interface Hub {
  url: string;
  config: GitConfig;
}

export const FETCH = [
  ...["fetch", "--quiet", "--no-write-fetch-head", "--no-tags", "--no-prune", "--no-recurse-submodules"],
  ...["--no-auto-maintenance", "--no-write-commit-graph"],
];
const PUSH = ["push", "--quiet", "--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"];

export function hubOf({ url: serverUrl, token }: Address, projectId: string): Hub {
  const url = `${serverUrl}/git/${projectId}.git`;
  // The most specific setting wins, and an empty value clears a list, so nothing of the user's own applies to the hub.
  const config: GitConfig = [
    [`url.${url}.insteadOf`, url],
    [`url.${url}.pushInsteadOf`, url],
    [`http.${url}.proxy`, ""],
    [`http.${url}.followRedirects`, "false"],
    [`http.${url}.extraHeader`, ""],
    [`http.${url}.extraHeader`, `Authorization: Bearer ${token}`],
    [`protocol.${new URL(url).protocol.slice(0, -1)}.allow`, "always"],
    ["protocol.version", "2"],
    ["credential.helper", ""],
    // One pack is written sooner than a file for each object.
    ["fetch.unpackLimit", "1"],
    ["push.pushOption", ""],
    ["push.negotiate", "false"],
  ];
  return { url, config };
}

/** A commit that the hub has been sent before costs one request. */
export async function pushCommits(root: string, hub: Hub, commits: string[]): Promise<void> {
  const args = [...PUSH, hub.url, ...[...new Set(commits)].map((commit) => `${commit}:refs/incoming/${commit}`)];
  // Of two commands that send the same commit at once, one is refused, and then finds it there.
  if (!(await tryGit(root, args, hub.config)).ok) await git(root, args, hub.config);
}

/** With `ref`, also points that at the commit. */
export async function fetchCommit(root: string, hub: Hub, commit: string, ref?: string): Promise<void> {
  await git(root, [...FETCH, hub.url, ref ? `+${commit}:${ref}` : commit], hub.config);
}
