import type { DraftStory, Located } from "./draft";
import { MAX_ID_LENGTH } from "./limits";
import { placeOf, quote, Refusal } from "./refusal";

const SHOWN_CYCLE_LENGTH = 12;

/** Refuses a bad or repeated id, an unknown dependency and a cycle. Gives each story's dependencies. */
export function resolveDependencies(stories: DraftStory[], text: string): Map<DraftStory, DraftStory[]> {
  refuseBadIds(stories, text);
  const find = storyFinder(stories);
  const resolve = (story: DraftStory, verb: string, { value, offset }: Located<string>) => {
    const found = find(value);
    if (!found) throw new Refusal(offset, `${story.id} ${verb} ${quote(value)}, but no story has that id.`);
    return found;
  };
  const edges = new Map(
    stories.map((story) => [story, new Set(story.dependsOn.map((id) => resolve(story, "depends on", id)))]),
  );
  for (const story of stories) {
    for (const id of story.blocks) edges.get(resolve(story, "blocks", id))?.add(story);
  }
  const dependencies = new Map([...edges].map(([story, set]) => [story, [...set]]));
  const cycle = findCycle(dependencies);
  if (cycle?.[0]) throw new Refusal(cycle[0].offset, describeCycle(cycle.map(({ id }) => id)));
  return dependencies;
}

function refuseBadIds(stories: DraftStory[], text: string): void {
  const offsets = new Map<string, number>();
  for (const { id, offset } of stories) {
    if (id.length > MAX_ID_LENGTH || /\p{Cc}/u.test(id)) {
      throw new Refusal(offset, `The id ${quote(id)} is not one line of at most ${MAX_ID_LENGTH} characters.`);
    }
    const first = offsets.get(id);
    if (first !== undefined) {
      throw new Refusal(
        offset,
        `Duplicate id ${quote(id)}: the story on line ${placeOf(text, first).line} has it too.`,
      );
    }
    offsets.set(id, offset);
  }
}

/** Finds a story by its id; else in another case, by its number alone or by its title, where just one fits. */
export function storyFinder<Story extends { id: string; title: string }>(
  stories: readonly Story[],
): (reference: string) => Story | undefined {
  const fold = (text: string) =>
    text
      .normalize("NFC")
      .toLowerCase()
      .replace(/[\s_‐-―-]/g, "-");
  const build = (keyOf: (story: Story) => string | undefined) => {
    const index = new Map<string, Story | undefined>();
    for (const story of stories) {
      const key = keyOf(story);
      if (key) index.set(key, index.has(key) ? undefined : story);
    }
    return index;
  };
  // Built on first use, as most files need only the exact ids.
  const indexBy = (keyOf: (story: Story) => string | undefined) => {
    let index: ReturnType<typeof build> | undefined;
    return (key: string) => {
      index ??= build(keyOf);
      return index.get(key);
    };
  };
  const byId = indexBy(({ id }) => id);
  const byFoldedId = indexBy(({ id }) => fold(id));
  const byNumber = indexBy(({ id }) => /^\D*0*(\d[\d.]*)$/.exec(id)?.[1]);
  const byTitle = indexBy(({ title }) => fold(title));
  return (reference) =>
    byId(reference) ??
    byFoldedId(fold(reference)) ??
    byNumber(/^(?:#|task |story )?0{0,9}(\d[\d.]*)$/i.exec(reference)?.[1] ?? "") ??
    byTitle(fold(reference));
}

/** A depth-first search with its own stack, since a chain may be 10,000 stories long. */
export function findCycle<Node>(dependencies: Map<Node, Node[]>): Node[] | null {
  const state = new Map<Node, "on the path" | "clear">();
  for (const start of dependencies.keys()) {
    const path = state.has(start) ? [] : [{ node: start, next: 0 }];
    for (let step = path.at(-1); step; step = path.at(-1)) {
      state.set(step.node, "on the path");
      const dependency = dependencies.get(step.node)?.[step.next++];
      if (dependency === undefined) {
        state.set(step.node, "clear");
        path.pop();
      } else if (!state.has(dependency)) {
        path.push({ node: dependency, next: 0 });
      } else if (state.get(dependency) === "on the path") {
        return path.slice(path.findIndex(({ node }) => node === dependency)).map(({ node }) => node);
      }
    }
  }
  return null;
}

export function describeCycle(ids: string[]): string {
  const shown = ids.length > SHOWN_CYCLE_LENGTH ? [...ids.slice(0, SHOWN_CYCLE_LENGTH), "…"] : ids;
  return `The dependencies form a cycle: ${[...shown, ids[0]].join(" -> ")}.`;
}
