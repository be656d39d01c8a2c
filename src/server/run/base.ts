import { UserError } from "@/core/errors";
import { EMPTY_ROOT } from "@/core/project/empty-root";
import type { StartRunInput } from "@/protocol/inputs";
import type { Project } from "../database/generated/client";
import { fetchContent } from "../hub/fetch-content";
import type { Hub } from "../hub/hub";
import { fetchDefaultBranch, writeEmptyRoot } from "../hub/remote";
import type { Context } from "../operation";
import { remoteOf } from "../project/remote-of";

/** The commit that the caller has sent, else that of the base branch, fetched now. `fetchContent` answers with notices. */
export async function findBase(
  context: Context,
  hub: Hub,
  project: Project,
  { base, branches }: Pick<StartRunInput, "base" | "branches">,
  baseBranch: string | null = null,
) {
  if (base === undefined) {
    const remote = remoteOf(context, project);
    const fetched = await fetchDefaultBranch(hub, remote, project.defaultBranch);
    const chosen = baseBranch === null ? fetched.commit : fetched.branches.get(baseBranch);
    if (!chosen) throw new UserError("bad_input", `${remote.source} has no branch "${baseBranch}" to start from.`);
    async function fetchOwn(head: string): Promise<string[]> {
      // A branch that only an earlier run has written is not the remote's word on where submodules come from.
      const commit = [...fetched.branches.values()].includes(head) ? head : fetched.commit;
      return fetchContent(hub, remote, commit);
    }
    return { ...fetched, commit: chosen, fetchContent: fetchOwn };
  }
  if (base === EMPTY_ROOT.id) await writeEmptyRoot(hub);
  for (const commit of [base, ...Object.values(branches)]) {
    if (!(await hub.findCommit(commit)))
      throw new UserError("bad_input", `The commit ${commit} has not been sent to the server.`);
  }
  return {
    commit: base,
    branches: new Map(Object.entries(branches)),
    fetchContent: (head: string) => fetchContent(hub, null, head),
  };
}
