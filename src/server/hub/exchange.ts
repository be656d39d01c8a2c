import type { Hub } from "./hub";
import { contact, FETCH_OPTIONS, type Remote } from "./remote";

/** A run's next iteration waits for as long. */
export const CONTACT_TIMEOUT_MS = 60_000;

/** Fetches a branch into `ref`, and answers with its commit. */
export async function fetchBranch(hub: Hub, remote: Remote, branch: string, ref: string): Promise<string> {
  const args = ["fetch", ...FETCH_OPTIONS, "--", remote.source, `+refs/heads/${branch}:${ref}`];
  await contact(hub, remote, args, remote.source, CONTACT_TIMEOUT_MS);
  return (await hub.git(["rev-parse", ref])).trim();
}

/** The only push there is. It is never forced, so nobody's commits are lost. */
export async function pushCommit(hub: Hub, remote: Remote, commit: string, ref: string): Promise<void> {
  const args = ["push", "--quiet", "--no-verify", "--", remote.source, `${commit}:${ref}`];
  await contact(hub, remote, args, remote.source, CONTACT_TIMEOUT_MS);
}
