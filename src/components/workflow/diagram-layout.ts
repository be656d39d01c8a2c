import type { Edge } from "@/core/workflow/diagram";

export interface Arc extends Edge {
  fromRow: number;
  toRow: number;
  /** From 1, counted outwards. Arcs that overlap never share one. */
  lane: number;
}

const span = ({ fromRow, toRow }: Omit<Arc, "lane">) => [Math.min(fromRow, toRow), Math.max(fromRow, toRow)] as const;
const length = ({ fromRow, toRow }: Omit<Arc, "lane">) => Math.abs(fromRow - toRow);

/** Short arcs take the inner lanes, so that few cross. */
function assignLanes(arcs: Omit<Arc, "lane">[]): Arc[] {
  const lanes: (readonly [number, number])[][] = [];
  return arcs
    .toSorted((a, b) => length(a) - length(b))
    .map((arc) => {
      const [top, bottom] = span(arc);
      const free = lanes.findIndex((taken) => taken.every(([start, end]) => end < top || start > bottom));
      const lane = free >= 0 ? free : lanes.push([]) - 1;
      lanes[lane]?.push([top, bottom]);
      return { ...arc, lane: lane + 1 };
    });
}

/** The steps stand in one column, which fits a phone. Ways back run on its left, and ways that skip ahead on its right. */
export function layOut(nodes: string[], edges: Edge[]) {
  const arcs = edges.map((edge) => ({ ...edge, fromRow: nodes.indexOf(edge.from), toRow: nodes.indexOf(edge.to) }));
  return {
    next: arcs.filter(({ fromRow, toRow }) => toRow === fromRow + 1),
    back: assignLanes(arcs.filter(({ fromRow, toRow }) => toRow < fromRow)),
    ahead: assignLanes(arcs.filter(({ fromRow, toRow }) => toRow > fromRow + 1)),
  };
}
