import { wantsMerge } from "@/core/engine/forge-work";
import { UserError } from "@/core/errors";
import { hasEnded } from "@/core/statuses";
import { describeWork } from "../engine/work";
import { fetchContent } from "../hub/fetch-content";
import { fetchIncoming, findFork } from "../hub/incoming";
import { readTips } from "./branches";
import { addToRun, type Pass } from "./pass";

/** The branch's commit if the run lacks it, else null. */
async function findNews({ session, remote }: Pass, branch: string, tip: string, name: string): Promise<string | null> {
  const { hub, state } = session;
  const ref = `refs/forge/${state.id}/${name}`;
  const { commit, isNew } = await fetchIncoming(hub, remote, { name: branch, ref, tip }, state.head);
  return isNew ? commit : null;
}

async function merge(pass: Pass, branch: string, commit: string): Promise<void> {
  if (!wantsMerge(pass.session.state, { branch, commit })) return;
  // An agent may have written the run branch's .gitmodules, which is then no word on what to fetch.
  if (branch === pass.row.base) await fetchContent(pass.session.hub, pass.remote, commit);
  await addToRun(pass, async (session) => {
    const common = await findFork(session.hub, session.state.head, commit);
    if (common === null) return [];
    const { work } = await describeWork(session, null, common, commit);
    return [{ type: "incoming", branch, commit, work }];
  });
}

function followsBase({ session: { state } }: Pass): boolean {
  const { settings, status, workflow } = state;
  // A prompt mode takes the main branch in before each iteration.
  if (workflow.mainBranch && !hasEnded(status)) return false;
  return settings.mergeBase && status !== "stopped" && status !== "paused";
}

/** Has the run merge and check what people have pushed. `isBehind`: its own branch has such commits. */
export async function takeInCommits(pass: Pass): Promise<{ tip: string | null; baseTip: string; isBehind: boolean }> {
  const { session, remote, row } = pass;
  const { branch } = session.loaded.row;
  const tips = await readTips(session.hub, remote, [row.base, branch]);
  const [tip = null, baseTip] = [tips.get(branch), tips.get(row.base)];
  if (!baseTip) throw new UserError("conflict", `${row.repository} has no branch "${row.base}".`);
  const onBase = await findNews(pass, row.base, baseTip, "base");
  const onBranch = tip && (await findNews(pass, branch, tip, "branch"));
  // One at a time, as people may have merged the base themselves.
  if (onBranch) await merge(pass, branch, onBranch);
  else if (onBase && followsBase(pass)) await merge(pass, row.base, onBase);
  return { tip, baseTip, isBehind: Boolean(onBranch) };
}
