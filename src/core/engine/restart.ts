import { isSettled } from "../statuses";
import { freshProgress, initialState } from "./initial";
import type { RunState, StoryState, Work } from "./state";
import { freshWalk, type Intake } from "./walk";

/** The moment before an iteration of an earlier run. */
export interface RestartPoint {
  at: number;
  head: string;
  /** The commit of each story that `head` holds. */
  landed: Map<string, string>;
  storyKey: string;
  step: string;
  work: Work | null;
  /** The merge of the main branch that the work lies on. */
  intake: Intake | null;
  /** Files in which the work has conflict markers. */
  conflicted: string[];
}

function asOf(earlier: RunState, story: StoryState, point: RestartPoint, reverted: Set<string>) {
  const { key, notes, status, proof, detail, endedAt, walk } = story;
  if (key === point.storyKey) {
    const { step, work, conflicted, intake } = point;
    const own = walk && { ...freshWalk(earlier.workflow), intake };
    return { notes, status: "pending", detail: null, step, work, conflicted, walk: own } as const;
  }
  const commit = point.landed.get(key);
  if (commit && !walk && !reverted.has(key)) {
    const ownProof = commit === story.commit ? proof : "unverified";
    return { status: "done", commit, proof: ownProof, detail: `Landed in the run ${earlier.id}.` } as const;
  }
  const wasSettled = isSettled(status) && story.commit === null && (endedAt ?? 0) <= point.at;
  return wasSettled ? { status, proof, detail } : { ...freshProgress(earlier.workflow), notes };
}

const saidBy = ({ conversation }: StoryState, point: RestartPoint) =>
  conversation.messages.filter(({ at }) => at <= point.at);

/** A new run that stands where `earlier` stood at that point, with nothing spent. */
export function restartedState(earlier: RunState, id: string, point: RestartPoint): RunState {
  // A revert, a merge or an edit is made for the head of its day, so one that came later has no place here.
  const kept = earlier.stories.filter(
    ({ key, definition }) =>
      !(definition.reverts || definition.merges || definition.carriesEdits) || point.landed.has(key),
  );
  const order = [...point.landed.keys()];
  const reverted = new Set(
    kept.flatMap(({ key, definition: { reverts } }) =>
      reverts && order.indexOf(key) > order.indexOf(reverts.key) ? [reverts.key] : [],
    ),
  );
  const { settings, workflow } = earlier;
  const fresh = initialState({ id, head: point.head, settings, workflow, once: false, stories: kept });
  const steering = earlier.steering.filter(({ at }) => at <= point.at);
  return {
    ...fresh,
    steering: steering.map((note) => ({ ...note, receipts: [], deliveries: 0 })),
    noteCount: earlier.noteCount,
    stories: fresh.stories.map((story, index) => ({
      ...story,
      ...asOf(earlier, kept[index] ?? story, point, reverted),
      conversation: { ...story.conversation, messages: saidBy(kept[index] ?? story, point) },
    })),
  };
}
