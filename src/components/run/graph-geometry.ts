import { type GraphPlace, layOutGraph } from "./graph-layout";

export const NODE = { width: 148, height: 64 };
export const CELL = { width: NODE.width + 32, height: NODE.height + 16 };
const PADDING = 24;

export const xOf = ({ column }: GraphPlace) => PADDING + column * CELL.width;
export const yOf = ({ row }: GraphPlace) => PADDING + row * CELL.height;

/** A link that skips columns runs in the gap between two rows, so that it passes behind no story. */
export function linkPath(from: GraphPlace, to: GraphPlace): string {
  const gap = CELL.width - NODE.width;
  const bend = (x: number, y0: number, y1: number) => `C${x + gap / 2} ${y0} ${x + gap / 2} ${y1} ${x + gap} ${y1}`;
  const [x0, y0, y1] = [xOf(from) + NODE.width, yOf(from) + NODE.height / 2, yOf(to) + NODE.height / 2];
  if (to.column === from.column + 1) return `M${x0} ${y0}${bend(x0, y0, y1)}`;
  const lane = y0 + (y1 < y0 ? -1 : 1) * (CELL.height / 2);
  const x1 = xOf(to) - gap;
  return `M${x0} ${y0}${bend(x0, y0, lane)}H${x1}${bend(x1, lane, y1)}`;
}

/** Where the stories stand, the links between them, and the size of the whole in pixels. */
export function measureGraph(stories: Parameters<typeof layOutGraph>[0]) {
  const places = layOutGraph(stories);
  const links = stories.flatMap(({ key, dependsOn }) =>
    dependsOn.flatMap((needed) => {
      const [from, to] = [places.get(needed), places.get(key)];
      return from && to ? [{ from, to }] : [];
    }),
  );
  const extent = (edge: (place: GraphPlace) => number) =>
    [...places.values()].reduce((most, place) => Math.max(most, edge(place)), 0) + PADDING;
  return { places, links, width: extent(xOf) + NODE.width, height: extent(yOf) + NODE.height };
}
