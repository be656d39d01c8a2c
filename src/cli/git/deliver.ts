import { shellWord } from "@/core/shell";
import type { RunSummary } from "@/protocol/views";
import type { Server } from "../connection/connect";
import type { Part } from "../output/terminal";
import { fetchLfsObjects } from "./content";
import { contains, tryGit } from "./git";
import { FETCH, fetchCommit, hubOf } from "./hub";
import { readBranches } from "./repository";

/** Creates or fast-forwards a branch. Git refuses, atomically, if it has diverged or any worktree is using it. */
export function advanceBranch(root: string, branch: string, commit: string) {
  return tryGit(root, [...FETCH, ".", `${commit}:refs/heads/${branch}`], [["protocol.file.allow", "always"]]);
}

/** Brings the run's branch into the user's repository, and says where it is. */
export async function deliverBranch(root: string, server: Server, run: RunSummary): Promise<Part[][]> {
  const { branch, head } = run;
  const tracking = `ralph-fleet/${branch}`;
  const hub = hubOf(server, run.projectId);
  // Mostly one fetch does both. If git will not move the branch, it does neither.
  const both = [`+${head}:refs/remotes/${tracking}`, `${head}:refs/heads/${branch}`];
  const atOnce = await tryGit(root, [...FETCH, hub.url, ...both], hub.config);
  if (!atOnce.ok) await fetchCommit(root, hub, head, `refs/remotes/${tracking}`);
  await fetchLfsObjects(root, server, run, head);
  const advanced = atOnce.ok ? atOnce : await advanceBranch(root, branch, head);
  const news = head === run.baseCommit ? "This run has landed nothing on" : "The work is on";
  const delivered: Part[][] = [[`${news} the branch `, ["bold", branch], "."]];
  if (advanced.ok) return delivered;

  const advise = (why: string, ...commands: string[]): Part[][] => [
    [`${news} ${tracking}. ${why}`],
    [["bold", `  ${commands.join(" && ")}`]],
  ];
  const local = (await readBranches(root)).branches.get(branch);
  const remote = shellWord(tracking);
  if (!local)
    return advise(`The branch ${branch} could not be made: ${advanced.stderr}`, `git switch --detach ${remote}`);
  if (await contains(root, local.commit, head)) return delivered;
  const isBehind = await contains(root, head, local.commit);
  const why = `Your branch ${branch} ${isBehind ? "is checked out" : "has diverged from it"}, and was not moved. To update it:`;
  const merge = `merge ${isBehind ? "--ff-only " : ""}${remote}`;
  if (!local.worktree) return advise(why, `git switch ${shellWord(branch)}`, `git ${merge}`);
  return advise(why, local.worktree === root ? `git ${merge}` : `git -C ${shellWord(local.worktree)} ${merge}`);
}
