interface Node {
  key: string;
  definition: { dependsOn: string[] };
}

export function dependentsByKey<Story extends Node>(stories: readonly Story[]): Map<string, Story[]> {
  const dependents = new Map<string, Story[]>(stories.map(({ key }) => [key, []]));
  for (const story of stories) {
    for (const key of story.definition.dependsOn) dependents.get(key)?.push(story);
  }
  return dependents;
}

/** Every story that needs one of `roots`, directly or through stories that `passesOn` accepts, with that root. */
export function reachDependents<Story extends Node>(
  stories: readonly Story[],
  roots: string[],
  passesOn: (story: Story) => boolean = () => true,
): Map<string, string> {
  const reached = new Map<string, string>();
  if (roots.length === 0) return reached;
  const dependents = dependentsByKey(stories);
  const frontier = roots.map((root) => ({ key: root, root }));
  for (const { key, root } of frontier) {
    for (const story of dependents.get(key) ?? []) {
      if (reached.has(story.key) || !passesOn(story)) continue;
      reached.set(story.key, root);
      frontier.push({ key: story.key, root });
    }
  }
  return reached;
}

/** For each story, the number of stories in the longest chain that starts with it. */
export function chainLengths(stories: readonly Node[]): Map<string, number> {
  const byKey = new Map(stories.map((story) => [story.key, story]));
  const waitingFor = new Map([...dependentsByKey(stories)].map(([key, dependents]) => [key, dependents.length]));
  const lengths = new Map(stories.map(({ key }) => [key, 1]));
  const finished = stories.filter(({ key }) => waitingFor.get(key) === 0);
  for (const { key, definition } of finished) {
    for (const dependency of definition.dependsOn) {
      lengths.set(dependency, Math.max(lengths.get(dependency) ?? 1, (lengths.get(key) ?? 1) + 1));
      const left = (waitingFor.get(dependency) ?? 0) - 1;
      waitingFor.set(dependency, left);
      const story = byKey.get(dependency);
      if (left === 0 && story) finished.push(story);
    }
  }
  return lengths;
}
