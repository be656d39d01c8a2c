import { nextPublish, type Published } from "@/core/engine/publishing";
import { messageOf } from "@/core/errors";
import { nextVersion } from "@/core/workflow/prompt-modes";
import type { Database } from "../database/client";
import type { Session } from "../engine/session";
import { CONTACT_TIMEOUT_MS, pushCommit } from "../hub/exchange";
import type { Hub } from "../hub/hub";
import { contact, type Remote } from "../hub/remote";
import { KeyedLock } from "../keyed-lock";
import { findProject } from "../project/find";
import type { Platform } from "../services";
import { findUpstream, mainBranchOf } from "./main-branch";

const TAG_TRIES = 5;
/** Git's words for a branch that has moved, which it does not translate. */
const HAS_MOVED = /\((fetch first|non-fast-forward)\)/;

/** Null once the ref is there; else why not. */
function push(hub: Hub, remote: Remote, commit: string, ref: string): Promise<string | null> {
  return pushCommit(hub, remote, commit, ref).then(() => null, messageOf);
}

/** Answers with the new version, or with null if the commit has one already. */
async function tag(hub: Hub, remote: Remote, commit: string): Promise<string | null> {
  // Another run may take the number first.
  for (let tries = 1; ; tries++) {
    const args = ["ls-remote", "--tags", "--refs", "--", remote.source];
    const lines = (await contact(hub, remote, args, remote.source, CONTACT_TIMEOUT_MS)).split("\n");
    if (lines.some((line) => line.startsWith(commit) && /\/v?\d+\.\d+\.\d+$/.test(line))) return null;
    const version = nextVersion(lines.map((line) => line.replace(/^\w+\trefs\/tags\//, "")));
    const refusal = await push(hub, remote, commit, `refs/tags/${version}`);
    if (refusal === null) return version;
    if (tries === TAG_TRIES) throw new Error(refusal);
  }
}

/** Pushes, lands on the main branch and tags, as far as the run was asked to. Doing it twice changes nothing. */
async function publish(db: Database, { state, loaded, vault, hub }: Session, commit: string): Promise<Published> {
  const { settings } = state;
  const short = commit.slice(0, 7);
  const result: Published = { type: "published", commit, news: [], refusal: null };
  const tell = (action: string, summary: string) => result.news.push({ action, summary });
  const project = await findProject(db, loaded.row.projectId);
  const remote = await findUpstream({ db, vault }, project, settings);
  const main = mainBranchOf(settings, project);
  for (const branch of [settings.push && loaded.row.branch, settings.landOnMain && main]) {
    if (branch === false) continue;
    const why = await push(hub, remote, commit, `refs/heads/${branch}`);
    if (why !== null) {
      const text = `${short} was not pushed to ${branch}. ${why}`;
      tell("publish.failed", text);
      return { ...result, refusal: { text, isMainAhead: branch === main && HAS_MOVED.test(why) } };
    }
    tell("branch.pushed", `Pushed ${short} to ${branch}`);
  }
  if (!settings.tag) return result;
  await tag(hub, remote, commit).then(
    (version) => version && tell("branch.tagged", `Tagged ${short} as ${version}`),
    (error) => tell("publish.failed", `${short} was not tagged. ${messageOf(error)}`),
  );
  return result;
}

/** Publishes outside a run's lock, so that a slow remote holds up no control. What is due follows from the stored run. */
export class Publisher {
  readonly #begun = new Set<string>();
  readonly #order = new KeyedLock();

  constructor(
    private readonly platform: Platform,
    private readonly report: (runId: string, event: Published) => Promise<unknown>,
  ) {}

  act(session: Session): void {
    const { db, logger } = this.platform;
    const runId = session.state.id;
    const commit = nextPublish(session.state);
    const key = `${runId} ${commit}`;
    if (commit === null || this.#begun.has(key)) return;
    this.#begun.add(key);
    this.#order
      .run(runId, async () => this.report(runId, await publish(db, session, commit)))
      .catch((err) => logger.warn({ err, runId }, "A head was not published; it will be tried again"))
      .finally(() => this.#begun.delete(key));
  }
}
