import { execFile } from "node:child_process";
import { resolve } from "node:path";
import { promisify } from "node:util";
import type { StoryState } from "@/core/engine/state";
import type { Intake } from "@/core/engine/walk";
import { messageOf } from "@/core/errors";
import type { Settings } from "@/core/settings";
import { publishes } from "@/core/workflow/settings";
import type { Database } from "../database/client";
import type { Project } from "../database/generated/client";
import type { Session } from "../engine/session";
import { buildCommit } from "../hub/commit-builder";
import { fetchContent } from "../hub/fetch-content";
import { fetchIncoming, findFork } from "../hub/incoming";
import { mergeCommits } from "../hub/merge";
import type { Remote } from "../hub/remote";
import { findProject } from "../project/find";
import { remoteOf } from "../project/remote-of";
import type { Platform } from "../services";

export const mainBranchOf = (settings: Settings, project: Project) =>
  settings.mainBranch ?? settings.baseBranch ?? project.defaultBranch;

/** A checkout's main branch is not ours to move. So a run that publishes works with the checkout's origin, if it has one. */
export async function findUpstream(
  store: Pick<Platform, "db" | "vault">,
  project: Project,
  settings: Settings,
): Promise<Remote> {
  const own = remoteOf(store, project);
  if (own.sourceKind !== "path" || !publishes(settings)) return own;
  const origin = await promisify(execFile)("git", ["-C", own.source, "config", "remote.origin.url"]).then(
    ({ stdout }) => stdout.trim(),
    () => "",
  );
  return origin ? { ...own, source: origin.includes(":") ? origin : resolve(own.source, origin) } : own;
}

function recordTrouble({ effects }: Session, summary: string): void {
  effects.push({ type: "record", by: "system", action: "main.unreachable", summary, storyKey: null });
}

/** The main branch's tip. Without one the run goes on as it is, and `trouble` says why. */
export interface MainTip {
  commit: string | null;
  trouble?: string;
}

/** It changes nothing in the session, so it can run outside the run's lock. */
export async function fetchMain(db: Database, { hub, vault, state, loaded }: Session): Promise<MainTip> {
  const project = await findProject(db, loaded.row.projectId);
  if (project.sourceKind === "upload") return { commit: null };
  const main = mainBranchOf(state.settings, project);
  try {
    const remote = await findUpstream({ db, vault }, project, state.settings);
    const branch = { name: main, ref: `refs/main-branch/${state.id}` };
    const { commit, isNew } = await fetchIncoming(hub, remote, branch, state.head);
    if (isNew) await fetchContent(hub, remote, commit);
    return { commit };
  } catch (error) {
    return { commit: null, trouble: `${main} was not taken in. ${messageOf(error)}` };
  }
}

/** The merge that the next iteration works on. One that has conflicts is seen through before another is begun. */
export async function takeInMain(session: Session, story: StoryState, tip: MainTip): Promise<Intake | null> {
  const { hub, state, loaded } = session;
  const main = tip.commit;
  if (tip.trouble) recordTrouble(session, tip.trouble);
  const pending = story.walk?.intake?.onto === state.head ? story.walk.intake : null;
  if (main === null || story.definition.merges || pending?.conflicts.length) return pending;
  const parent = pending?.commit ?? state.head;
  const common = await findFork(hub, parent, main);
  if (common === null) return pending;
  if (common === parent) return { commit: main, onto: state.head, conflicts: [] };
  const { tree, conflicts } = await mergeCommits(hub, parent, main);
  // Work that has not landed lies on the old base, and would conflict with the markers themselves.
  if (conflicts.length > 0 && story.work?.digest) return pending;
  const message = `Merge the main branch into ${loaded.row.branch}`;
  const author = state.settings.commitAuthor;
  return {
    commit: await buildCommit(hub, { tree, parent, merged: main, message, author }),
    onto: state.head,
    conflicts,
  };
}
