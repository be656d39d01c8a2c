import { chainLengths, dependentsByKey } from "../engine/graph";
import type { PrdStory } from "../prd/types";

export function declaresDependencies(stories: readonly PrdStory[]): boolean {
  return stories.some(({ dependsOn }) => dependsOn.length > 0);
}

/** The open stories as a run would take them if each took the same time: each round holds those that run together. */
export function planRounds(stories: readonly PrdStory[], parallel: number): string[][] {
  const open = new Set(stories.filter(({ passes }) => !passes).map(({ id }) => id));
  const nodes = stories
    .filter(({ id }) => open.has(id))
    .map(({ id, priority, dependsOn }, position) => ({
      ...{ key: id, priority, position },
      definition: { dependsOn: dependsOn.filter((needed) => open.has(needed)) },
    }));
  const chains = chainLengths(nodes);
  const chain = (key: string) => chains.get(key) ?? 1;
  const dependents = dependentsByKey(nodes);
  const waitingFor = new Map(nodes.map(({ key, definition }) => [key, definition.dependsOn.length]));
  const ready = nodes.filter(({ key }) => waitingFor.get(key) === 0);
  const rounds: string[][] = [];
  while (ready.length > 0) {
    ready.sort((a, b) => a.priority - b.priority || chain(b.key) - chain(a.key) || a.position - b.position);
    const round = ready.splice(0, parallel).map(({ key }) => key);
    for (const node of round.flatMap((key) => dependents.get(key) ?? [])) {
      const left = (waitingFor.get(node.key) ?? 0) - 1;
      waitingFor.set(node.key, left);
      if (left === 0) ready.push(node);
    }
    rounds.push(round);
  }
  return rounds;
}
