import type { IterationEnded, Snapshot } from "@/core/engine/events";
import type { ActiveJob, StoryState } from "@/core/engine/state";
import { withChecklists } from "@/core/workflow/boxes";
import { type Files, guardedPaths } from "@/core/workflow/guards";
import type { Session } from "../engine/session";

/** What the guards of a story's step look at, in a commit. Applied checklists count, written in yet or not. */
export async function readGuardedFiles({ hub, state }: Session, story: StoryState, commit: string): Promise<Files> {
  const { workflow } = state;
  const tree = await hub.treeOf(commit);
  const files: Files = [];
  for (const path of guardedPaths(workflow, story.step)) {
    if (!(await hub.entry(tree, path))) continue;
    const text = (await hub.readText(tree, path)) ?? "";
    const names = path === workflow.checklists?.file ? (story.walk?.checklists ?? []) : [];
    files.push({ path, text: withChecklists(text, workflow, names) });
  }
  return files;
}

/** The markers of a merge of the main branch are in the work's base, where a look at added lines does not find them. */
async function withIntakeMarkers({ hub }: Session, story: StoryState, snapshot: Snapshot): Promise<Snapshot> {
  const markers = new Set(snapshot.markers);
  for (const path of story.walk?.intake?.conflicts ?? []) {
    const text = await hub.readText(await hub.treeOf(snapshot.work.commit), path);
    if (/^(<{7}|>{7}) [0-9a-f]{40}/m.test(text ?? "")) markers.add(path);
  }
  return { ...snapshot, markers: [...markers] };
}

/** Adds what routing a standing story takes. A read-only step is judged by `start`, the commit that it was given. */
export async function withStepFacts(
  session: Session,
  job: ActiveJob,
  start: string,
  event: IterationEnded,
): Promise<IterationEnded> {
  if (session.state.workflow.routes || job.storyKey === null) return event;
  const story = session.story(job.storyKey);
  const { snapshot } = event;
  return {
    ...event,
    snapshot: snapshot && (await withIntakeMarkers(session, story, snapshot)),
    files: await readGuardedFiles(session, story, snapshot?.work.commit ?? start),
  };
}
