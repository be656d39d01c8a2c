import { type DraftStory, placeOf, quote, Refusal } from "./draft";
import { MAX_ID_LENGTH } from "./limits";

const SHOWN_CYCLE_LENGTH = 12;

/** Refuses a bad or repeated id, an unknown dependency and a cycle. Gives each story's dependencies. */
export function resolveDependencies(stories: DraftStory[], text: string): Map<DraftStory, DraftStory[]> {
  const find = indexById(stories, text);
  const dependencies = new Map<DraftStory, DraftStory[]>();
  for (const story of stories) {
    const found = story.dependsOn.map(({ value, offset }) => {
      const dependency = find(value);
      if (!dependency) throw new Refusal(offset, `${story.id} depends on ${quote(value)}, but no story has that id.`);
      return dependency;
    });
    dependencies.set(story, [...new Set(found)]);
  }
  refuseCycle(dependencies);
  return dependencies;
}

function indexById(stories: DraftStory[], text: string): (id: string) => DraftStory | undefined {
  const exact = new Map<string, DraftStory>();
  const anyCase = new Map<string, DraftStory | undefined>();
  for (const story of stories) {
    if (story.id.length > MAX_ID_LENGTH || /\p{Cc}/u.test(story.id)) {
      throw new Refusal(
        story.offset,
        `The id ${quote(story.id)} is not one line of at most ${MAX_ID_LENGTH} characters.`,
      );
    }
    const first = exact.get(story.id);
    if (first) {
      const { line } = placeOf(text, first.offset);
      throw new Refusal(story.offset, `Duplicate id ${quote(story.id)}: the story on line ${line} has it too.`);
    }
    exact.set(story.id, story);
    const folded = story.id.toLowerCase();
    anyCase.set(folded, anyCase.has(folded) ? undefined : story);
  }
  return (id) => exact.get(id) ?? anyCase.get(id.toLowerCase());
}

/** A depth-first search with its own stack, since a chain may be 10,000 stories long. */
function refuseCycle(dependencies: Map<DraftStory, DraftStory[]>): void {
  const state = new Map<DraftStory, "on the path" | "clear">();
  for (const start of dependencies.keys()) {
    const path = state.has(start) ? [] : [{ story: start, next: 0 }];
    for (let step = path.at(-1); step; step = path.at(-1)) {
      state.set(step.story, "on the path");
      const dependency = dependencies.get(step.story)?.[step.next++];
      if (!dependency) {
        state.set(step.story, "clear");
        path.pop();
      } else if (!state.has(dependency)) {
        path.push({ story: dependency, next: 0 });
      } else if (state.get(dependency) === "on the path") {
        const ids = path.slice(path.findIndex(({ story }) => story === dependency)).map(({ story }) => story.id);
        const shown = ids.length > SHOWN_CYCLE_LENGTH ? [...ids.slice(0, SHOWN_CYCLE_LENGTH), "…"] : ids;
        throw new Refusal(dependency.offset, `The dependencies form a cycle: ${[...shown, ids[0]].join(" -> ")}.`);
      }
    }
  }
}
