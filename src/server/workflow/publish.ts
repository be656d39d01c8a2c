import { UserError } from "@/core/errors";
import { nextVersion } from "@/core/workflow/prompt-modes";
import { publishes } from "@/core/workflow/settings";
import type { Database } from "../database/client";
import type { Session } from "../engine/session";
import { CONTACT_TIMEOUT_MS, pushCommit } from "../hub/exchange";
import { contact, type Remote } from "../hub/remote";
import { findProject } from "../project/find";
import { findUpstream, mainBranchOf, recordTrouble as record } from "./main-branch";

const TAG_TRIES = 5;

/** Null once the ref is there; else why not. */
async function push({ hub, state }: Session, remote: Remote, ref: string): Promise<string | null> {
  try {
    await pushCommit(hub, remote, state.head, ref);
    return null;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return error.message;
  }
}

async function tag(session: Session, remote: Remote): Promise<void> {
  const { hub, state } = session;
  let refusal: string | null = null;
  // Another run may take the number first.
  for (let tries = 0; tries < TAG_TRIES; tries++) {
    const args = ["ls-remote", "--tags", "--refs", "--", remote.source];
    const lines = (await contact(hub, remote, args, remote.source, CONTACT_TIMEOUT_MS)).split("\n");
    if (lines.some((line) => line.startsWith(state.head) && /\/v?\d+\.\d+\.\d+$/.test(line))) return;
    const version = nextVersion(lines.map((line) => line.replace(/^\w+\trefs\/tags\//, "")));
    refusal = await push(session, remote, `refs/tags/${version}`);
    if (refusal === null) return record(session, "branch.tagged", `Tagged ${state.head.slice(0, 7)} as ${version}`);
  }
  record(session, "publish.failed", `${state.head.slice(0, 7)} was not tagged. ${refusal}`);
}

/**
 * Pushes, lands on the main branch and tags a head that has just passed the checks, as far as the run was asked to.
 * It comes before the landing is stored, so that a run which has ended has done it; doing it twice changes nothing.
 */
export async function publishHead(db: Database, session: Session): Promise<void> {
  const { state, loaded, vault } = session;
  const { settings, head } = state;
  if (!state.workflow.mainBranch || !publishes(settings) || state.redChecks.length > 0) return;
  const project = await findProject(db, loaded.row.projectId);
  const remote = await findUpstream(vault, project, settings);
  const branches = [settings.push && loaded.row.branch, settings.landOnMain && mainBranchOf(settings, project)];
  for (const branch of branches.filter((name) => name !== false)) {
    const refusal = await push(session, remote, `refs/heads/${branch}`);
    if (refusal)
      return record(session, "publish.failed", `${head.slice(0, 7)} was not pushed to ${branch}. ${refusal}`);
    record(session, "branch.pushed", `Pushed ${head.slice(0, 7)} to ${branch}`);
  }
  if (!settings.tag) return;
  await tag(session, remote).catch((error) => {
    if (!(error instanceof UserError)) throw error;
    record(session, "publish.failed", `${head.slice(0, 7)} was not tagged. ${error.message}`);
  });
}
