import type { StoryDefinition } from "./engine/state";
import { UserError } from "./errors";
import type { Prd } from "./prd/types";
import { listSome } from "./text";

export interface KeyedStory {
  key: string;
  definition: StoryDefinition;
}

export interface Selection {
  stories: string[];
  labels: string[];
}

/** The stories of several PRDs under keys that are unique among them: the id, or "PRD/id" where ids collide. */
export function combinePrds(prds: { path: string; prd: Prd }[]): KeyedStory[] {
  const uses = new Map<string, number>();
  for (const { id } of prds.flatMap(({ prd }) => prd.stories)) uses.set(id, (uses.get(id) ?? 0) + 1);
  const stem = (path: string) => path.replace(/\.[^./]+$/, "");
  const baseName = (path: string) => stem(path).slice(path.lastIndexOf("/") + 1);
  const prefixOf = [baseName, stem].find((name) => new Set(prds.map(({ path }) => name(path))).size === prds.length);
  return prds.flatMap(({ path, prd }) => {
    const keyOf = (id: string) => (uses.get(id) === 1 ? id : `${prefixOf?.(path) ?? path}/${id}`);
    return prd.stories.map((story) => ({
      key: keyOf(story.id),
      definition: { ...story, dependsOn: story.dependsOn.map(keyOf), prdPath: path },
    }));
  });
}

function resolvePattern(stories: KeyedStory[], pattern: string): KeyedStory[] {
  const named = (id: string) => {
    const exact = stories.filter(({ key, definition }) => key === id || definition.id === id);
    return exact.length > 0 ? exact : stories.filter(({ key }) => key.toLowerCase() === id.toLowerCase());
  };
  const direct = named(pattern);
  if (direct.length > 0) return direct;
  const ends = pattern.split("..").map((end) => end.trim());
  const [from = -1, to = -1] = ends.map((end, side) => {
    if (end === "" && ends.length === 2) return side === 0 ? 0 : stories.length - 1;
    const [story, other] = named(end);
    if (!story)
      throw new UserError(
        "bad_input",
        `There is no story "${end}". There are: ${listSome(stories.map(({ key }) => key))}.`,
      );
    if (other)
      throw new UserError("bad_input", `"${end}" is in more than one PRD. Write "${story.key}" or "${other.key}".`);
    return stories.indexOf(story);
  });
  if (ends.length !== 2 || from > to) {
    throw new UserError("bad_input", `"${pattern}" is not a range. Write FIRST..LAST, in the PRD's order.`);
  }
  return stories.slice(from, to + 1);
}

/** The chosen stories. A dependency that is left out must be done already. */
export function selectStories(stories: KeyedStory[], selection: Selection | undefined): KeyedStory[] {
  if (!selection || selection.stories.length + selection.labels.length === 0) return stories;
  const chosen = new Set(
    selection.stories.flatMap((pattern) => resolvePattern(stories, pattern.trim())).map(({ key }) => key),
  );
  for (const label of selection.labels) {
    const labelled = stories.filter(({ definition }) =>
      definition.labels.some((own) => own.toLowerCase() === label.toLowerCase()),
    );
    if (labelled.length === 0) throw new UserError("bad_input", `No story has the label "${label}".`);
    for (const { key } of labelled) chosen.add(key);
  }
  const done = new Set(stories.filter(({ definition }) => definition.passes).map(({ key }) => key));
  return stories
    .filter(({ key }) => chosen.has(key))
    .map(({ key, definition }) => {
      const missing = definition.dependsOn.find((dependency) => !chosen.has(dependency) && !done.has(dependency));
      if (missing !== undefined && !definition.passes) {
        throw new UserError("bad_input", `${key} depends on ${missing}, which is neither selected nor done.`);
      }
      return {
        key,
        definition: { ...definition, dependsOn: definition.dependsOn.filter((dependency) => chosen.has(dependency)) },
      };
    });
}
