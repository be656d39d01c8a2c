import { withoutUndefined } from "../../collections";
import { UserError } from "../../errors";
import { listSome } from "../../text";
import { blankStory } from "../blank-story";
import { describeCycle, findCycle, storyFinder } from "../graph";
import { isMadeUpId, madeUpId } from "../made-up-ids";
import type { PrdStory } from "../types";
import type { StoryChange } from "./changes";

/** A story with its priority as the file has it: null where it gives none, and counting within its phase. */
export interface Planned extends Omit<PrdStory, "priority"> {
  priority: number | null;
  stage: number;
}

/** The next id in the series of the last story that has one. `taken` has the ids that may not be used again. */
function nextId(stories: readonly { id: string }[], title: string, taken: ReadonlySet<string>): string {
  const last = stories.findLast(({ id }) => !isMadeUpId(id) && /\d$/.test(id))?.id;
  const [, prefix = "US-", digits = "000"] = /^(.*?)(\d{1,9})$/.exec(last ?? "") ?? [];
  const hasNoIds = stories.length > 0 && stories.every(({ id }) => isMadeUpId(id));
  for (let step = 1; ; step++) {
    const madeUp = step === 1 ? madeUpId(title) : `${madeUpId(title)}-${step}`;
    const id = hasNoIds ? madeUp : prefix + String(Number(digits) + step).padStart(digits.length, "0");
    if (!taken.has(id)) return id;
  }
}

function byPlace(stories: Planned[]): Planned[] {
  const rank = ({ priority }: Planned) => priority ?? Number.MAX_SAFE_INTEGER;
  return stories.toSorted((a, b) => a.stage - b.stage || rank(a) - rank(b));
}

/** Whether the priorities number the stories one by one, or else group them. */
function isNumbered(stories: Planned[]): boolean {
  const priorities = new Set(stories.map(({ priority }) => priority));
  return priorities.size === stories.length && !priorities.has(null);
}

function lastPriority(stories: Planned[]): number | null {
  const last = byPlace(stories).at(-1);
  if (!last) return 1;
  return last.priority !== null && isNumbered(stories) ? last.priority + 1 : last.priority;
}

function move(stories: Planned[], story: Planned, before: Planned | null): Planned[] {
  if (story === before) return stories;
  const place = (list: Planned[], anchor: Planned | undefined) => {
    const others = list.filter((other) => other !== story);
    return others.toSpliced(anchor ? others.indexOf(anchor) + Number(!before) : 0, 0, story);
  };
  const order = byPlace(stories);
  const anchor = before ?? order.findLast((other) => other !== story);
  if (!anchor) return stories;
  story.stage = anchor.stage;
  if (isNumbered(stories)) {
    const numbers = order.map(({ priority }) => priority);
    for (const [index, other] of place(order, anchor).entries()) other.priority = numbers[index] ?? null;
  } else {
    story.priority = anchor.priority;
  }
  return place(stories, anchor);
}

function resolveLinks(stories: Planned[], deleted: Set<string>): void {
  const find = storyFinder(stories);
  const ids = new Set(stories.map(({ id }) => id));
  for (const story of stories) {
    const kept = story.dependsOn.filter((id) => ids.has(id) || !deleted.has(id));
    const found = kept.map((id) => {
      const dependency = find(id);
      if (!dependency) throw new UserError("bad_input", `${story.id} cannot depend on "${id}": no story has that id.`);
      return dependency.id;
    });
    story.dependsOn = [...new Set(found)];
  }
  const cycle = findCycle(new Map(stories.map(({ id, dependsOn }) => [id, dependsOn])));
  if (cycle) throw new UserError("bad_input", describeCycle(cycle));
}

export function noSuchStory(id: string, stories: readonly { id: string }[]): UserError {
  return new UserError("not_found", `There is no story "${id}". There are: ${listSome(stories.map(({ id }) => id))}.`);
}

/** The stories after the changes, in the order in which the file is to have them. */
export function planChanges(current: Planned[], changes: StoryChange[], retiredIds: string[]): Planned[] {
  let stories = current.map((story) => ({ ...story }));
  const byId = new Map(stories.map((story) => [story.id, story]));
  const taken = new Set([...byId.keys(), ...retiredIds]);
  const deleted = new Set<string>();
  const get = (id: string) => {
    const story = byId.get(id);
    if (!story) throw noSuchStory(id, stories);
    return story;
  };
  for (const change of changes) {
    if (change.type === "add") {
      const { title, id = nextId(stories, title, taken) } = change.story;
      if (byId.has(id)) throw new UserError("conflict", `There is a story "${id}" already.`);
      const place = { priority: lastPriority(stories), stage: stories.at(-1)?.stage ?? 0 };
      const story = { ...blankStory(), ...place, ...withoutUndefined(change.story), id, title, passes: false };
      stories.push(story);
      byId.set(id, story);
      taken.add(id);
      continue;
    }
    const story = get(change.id);
    if (change.type === "update") Object.assign(story, withoutUndefined(change.fields));
    else if (change.type === "move") stories = move(stories, story, change.before === null ? null : get(change.before));
    else if (change.type !== "delete") story.passes = change.type === "done";
    else {
      stories.splice(stories.indexOf(story), 1);
      byId.delete(story.id);
      deleted.add(story.id);
    }
  }
  if (stories.length === 0) throw new UserError("bad_input", "A PRD needs one story. Add another first.");
  resolveLinks(stories, deleted);
  return stories;
}
