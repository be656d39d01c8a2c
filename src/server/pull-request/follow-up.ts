import { LRUCache } from "lru-cache";
import { answeredIn, FEEDBACK_PREFIXES, isMendingCi } from "@/core/engine/forge-work";
import type { StoryDefinition } from "@/core/engine/state";
import { ciFeedback, ciKey, countCiAnswers, type ReviewComment, reviewFeedback } from "@/core/forge/feedback";
import { pluralise } from "@/core/format";
import { listSome } from "@/core/text";
import { redactSecrets } from "../engine/leaks";
import { fromJson } from "../engine/rows";
import { mayWrite } from "../forge/access";
import type { CiResult } from "./api";
import { addToRun, type Pass } from "./pass";

/** Their comments stay on the page, and would otherwise cost a call at every pass. */
const outsiders = new LRUCache<string, true>({ max: 5_000, ttl: 15 * 60_000 });

/** Also by earlier runs, whose pull request this one may have taken over. */
async function answeredOnBranch({ services, session }: Pass): Promise<Set<string>> {
  const { projectId, branch } = session.loaded.row;
  const stories = await services.db.story.findMany({
    where: {
      run: { projectId, branch },
      OR: Object.values(FEEDBACK_PREFIXES).map((prefix) => ({ key: { startsWith: `${prefix}-` } })),
    },
    select: { definition: true },
  });
  return new Set(stories.flatMap(({ definition }) => fromJson<StoryDefinition>(definition).answers ?? []));
}

async function fromWriters({ connection, row }: Pass, comments: ReviewComment[]): Promise<ReviewComment[]> {
  const writers = new Set<number>();
  for (const [id, author] of new Map(comments.map(({ author }) => [author.id, author]))) {
    const key = `${row.repository} ${id}`;
    if (outsiders.has(key)) continue;
    if (await mayWrite(connection, author)) writers.add(id);
    else outsiders.set(key, true);
  }
  return comments.filter(({ author }) => writers.has(author.id));
}

export async function followUpReviews(pass: Pass, number: number): Promise<void> {
  if (!pass.session.state.settings.followUpReviews) return;
  const all = await pass.api.listComments(number);
  if (all.length === 0) return;
  const answered = await answeredOnBranch(pass);
  const comments = await fromWriters(
    pass,
    all.filter(({ key }) => !answered.has(key)),
  );
  // It may have been merged or closed since this pass began.
  if (comments.length === 0 || (await pass.api.get(number)).state !== "open") return;
  await addToRun(pass, async (session) => {
    const redacted = comments.map((comment) => ({ ...comment, text: redactSecrets(session, comment.text) }));
    return reviewFeedback(redacted).map((feedback) => ({ type: "feedback", ...feedback }));
  });
}

/** Only the run's head counts: a later commit gets a result of its own. Answers with why a failure is left as it is. */
export async function followUpCi(pass: Pass, commit: string, results: CiResult[]): Promise<string | null> {
  const { state } = pass.session;
  const { followUpCi: isWanted, maxFailures } = state.settings;
  const red = results.filter((result) => result.state === "failed");
  if (!isWanted || red.length === 0 || commit !== state.head || isMendingCi(state)) return null;
  const answered = await answeredOnBranch(pass);
  const open = red.filter(({ name }) => !answered.has(ciKey(commit, name)));
  // Each follow-up makes a commit, and each commit a result. With no known cost, nothing else would end that.
  const hopeless = open.filter(({ name }) => countCiAnswers(answeredIn(state), name) >= maxFailures);
  const failures: { name: string; output: string }[] = [];
  for (const { name, readOutput } of open.filter((result) => !hopeless.includes(result))) {
    if (failures.some((failure) => failure.name === name)) continue;
    failures.push({ name, output: redactSecrets(pass.session, await readOutput()) });
  }
  if (failures.length > 0) await addToRun(pass, async () => [{ type: "feedback", ...ciFeedback(commit, failures) }]);
  if (hopeless.length === 0) return null;
  const names = listSome(hopeless.map(({ name }) => name));
  return `${names} still fails after ${pluralise(maxFailures, "follow-up")}, and gets no more.`;
}
