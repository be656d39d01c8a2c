export interface GraphPlace {
  column: number;
  row: number;
}

interface GraphStory {
  key: string;
  dependsOn: string[];
}

const LOOSE_COLUMNS = { least: 3, most: 8 };

/**
 * Places each story one column past its deepest dependency, in the free row nearest to those it depends on. Stories
 * with no link at all go in a grid below. Dependencies on stories that are not given are ignored.
 */
export function layOutGraph(stories: readonly GraphStory[]): Map<string, GraphPlace> {
  const dependents = new Map(stories.map(({ key }) => [key, [] as GraphStory[]]));
  const unplaced = new Map<string, number>();
  for (const story of stories) {
    const known = story.dependsOn.filter((key) => dependents.has(key));
    for (const key of known) dependents.get(key)?.push(story);
    unplaced.set(story.key, known.length);
  }
  const sources = stories.filter(({ key }) => unplaced.get(key) === 0);
  const places = new Map<string, GraphPlace>();
  let columns = 0;
  let rows = 0;

  for (let layer = sources.filter(({ key }) => dependents.get(key)?.length); layer.length > 0; columns++) {
    const next: GraphStory[] = [];
    const wishes = layer.map((story) => ({ key: story.key, row: middleRow(story.dependsOn, places) }));
    let row = -1;
    for (const wish of wishes.sort((a, b) => a.row - b.row)) {
      row = Math.max(row + 1, wish.row);
      places.set(wish.key, { column: columns, row });
      for (const dependent of dependents.get(wish.key) ?? []) {
        const left = (unplaced.get(dependent.key) ?? 0) - 1;
        unplaced.set(dependent.key, left);
        if (left === 0) next.push(dependent);
      }
    }
    rows = Math.max(rows, row + 1);
    layer = next;
  }

  const width = Math.min(Math.max(columns, LOOSE_COLUMNS.least), LOOSE_COLUMNS.most);
  sources
    .filter(({ key }) => !places.has(key))
    .forEach(({ key }, index) => {
      places.set(key, { column: index % width, row: rows + Math.floor(index / width) });
    });
  return places;
}

function middleRow(keys: string[], places: Map<string, GraphPlace>): number {
  const rows = keys.flatMap((key) => places.get(key)?.row ?? []);
  return rows.length ? Math.floor(rows.reduce((sum, row) => sum + row, 0) / rows.length) : 0;
}
