import { badInput } from "../failures";
import { sendContent } from "../git/content";
import { hubOf, pushCommits } from "../git/hub";
import { findCommit, readBranches, uncommittedPaths } from "../git/repository";
import { findTakeoverBranch } from "../git/takeover-branch";
import { noticeLines } from "../output/run-text";
import { progressOutput } from "../output/terminal";
import { requireCheckout } from "../run/checkout";
import { type ControlFlags, control } from "../run/control";

export default function handback(
  runName: string,
  story: string,
  flags: ControlFlags & { branch?: string; to: "checks" | "agent" },
) {
  return control(runName, flags, async (server, id) => {
    const { run } = await server.api.run.get.query({ run: id });
    const root = await requireCheckout(run);
    const branch = flags.branch ?? (await findTakeoverBranch(root, run, story));
    const commit = await findCommit(root, branch);
    if (!commit) throw badInput(`There is no branch ${branch} here. Name the one with your commits: --branch NAME.`);
    const worktree = (await readBranches(root)).branches.get(branch)?.worktree;
    if (worktree && (await uncommittedPaths(worktree)).length > 0) {
      progressOutput(flags).lines(noticeLines([`Only commits are handed back. ${worktree} has uncommitted changes.`]));
    }
    await pushCommits(root, hubOf(server, run.projectId), [commit]);
    await sendContent(worktree || root, server, run.projectId, commit);
    const summary = await server.api.story.handback.mutate({
      run: run.id,
      story,
      commit,
      to: flags.to,
      note: flags.note,
    });
    return [summary, `${story} goes to the ${flags.to} with ${branch} (${commit.slice(0, 8)}).`];
  });
}
