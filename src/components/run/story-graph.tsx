import { Fragment, memo, type ReactNode, useEffect, useEffectEvent, useMemo, useState } from "react";
import { flushSync } from "react-dom";
import { ScrollRegion } from "@/components/common/scroll-region";
import { StoryStatusIcon, storyLook } from "@/components/common/status";
import { cn } from "@/lib/utils";
import type { StoryView } from "@/protocol/views";
import { type GraphPlace, layOutGraph } from "./graph-layout";
import type { StoriesViewProps } from "./story-list";
import { useViewport } from "./use-viewport";
import { ZoomButtons } from "./zoom-buttons";

const NODE = { width: 148, height: 64 };
const CELL = { width: NODE.width + 32, height: NODE.height + 16 };
const PADDING = 24;
const ZOOMS = [0.35, 0.5, 0.75, 1];
/** A graph opens at the width of the view, unless that takes less than this. */
const MIN_LEGIBLE_ZOOM = 0.75;
const BORDERS = {
  success: "",
  muted: "",
  running: "border-status-running/60",
  attention: "border-status-attention/60",
  danger: "border-status-danger/60",
};

const xOf = ({ column }: GraphPlace) => PADDING + column * CELL.width;
const yOf = ({ row }: GraphPlace) => PADDING + row * CELL.height;

/** A link that skips columns runs in the gap between two rows, so that it passes behind no story. */
function linkPath(from: GraphPlace, to: GraphPlace): string {
  const gap = CELL.width - NODE.width;
  const bend = (x: number, y0: number, y1: number) => `C${x + gap / 2} ${y0} ${x + gap / 2} ${y1} ${x + gap} ${y1}`;
  const [x0, y0, y1] = [xOf(from) + NODE.width, yOf(from) + NODE.height / 2, yOf(to) + NODE.height / 2];
  if (to.column === from.column + 1) return `M${x0} ${y0}${bend(x0, y0, y1)}`;
  const lane = y0 + (y1 < y0 ? -1 : 1) * (CELL.height / 2);
  const x1 = xOf(to) - gap;
  return `M${x0} ${y0}${bend(x0, y0, lane)}H${x1}${bend(x1, lane, y1)}`;
}

type GraphStory = Pick<StoryView, "key" | "title" | "dependsOn" | "status" | "proof">;

/** Where a story's links leave it, in the graph's own pixels. */
export interface NodeBox {
  key: string;
  right: number;
  middle: number;
  zoom: number;
}

interface StoryGraphProps extends Pick<StoriesViewProps, "selectedKey" | "onSelect"> {
  stories: GraphStory[];
  classOf?: (key: string) => string | false;
  /** Drawn with each story that is in view. */
  beside?: (box: NodeBox) => ReactNode;
}

/** Each story stands to the right of those that it needs. Only what is in view is drawn. */
export default function StoryGraph({ stories, selectedKey, onSelect, classOf, beside }: StoryGraphProps) {
  const { ref, element, box } = useViewport();
  const [chosenZoom, setZoom] = useState<number | null>(null);
  const { places, links, width, height } = useMemo(() => {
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
  }, [stories]);
  const fit = Math.floor((100 * box.width) / width) / 100;
  const zoom = chosenZoom ?? (fit >= MIN_LEGIBLE_ZOOM ? Math.min(fit, 1) : 1);

  const first = {
    column: Math.floor(box.left / zoom / CELL.width) - 1,
    row: Math.floor(box.top / zoom / CELL.height) - 2,
  };
  const last = {
    column: Math.ceil((box.left + box.width) / zoom / CELL.width),
    row: Math.ceil((box.top + box.height) / zoom / CELL.height) + 1,
  };
  const touchesView = (from: GraphPlace, to = from) =>
    to.column >= first.column &&
    from.column <= last.column &&
    Math.max(from.row, to.row) >= first.row &&
    Math.min(from.row, to.row) <= last.row;
  const selected = selectedKey === null ? undefined : places.get(selectedKey);
  const shownLinks = links.filter(({ from, to }) => touchesView(from, to));
  const pathOf = (some: typeof links) => some.map(({ from, to }) => linkPath(from, to)).join("");

  const reveal = useEffectEvent((viewport: HTMLElement, key: string) => {
    const place = places.get(key);
    if (!place) return;
    const [left, top] = [xOf(place) * zoom - viewport.scrollLeft, yOf(place) * zoom - viewport.scrollTop];
    const room = { x: viewport.clientWidth - NODE.width * zoom, y: viewport.clientHeight - NODE.height * zoom };
    viewport.scrollBy(
      left < 0 || left > room.x ? left - room.x / 2 : 0,
      top < 0 || top > room.y ? top - room.y / 2 : 0,
    );
  });
  useEffect(() => {
    if (element && selectedKey !== null) reveal(element, selectedKey);
  }, [element, selectedKey]);

  function zoomTo(next: number) {
    flushSync(() => setZoom(next));
    element?.scrollTo((box.left * next) / zoom, (box.top * next) / zoom);
  }

  const origin = { x: Math.max(xOf(first), 0), y: Math.max(yOf(first), 0) };
  const size = {
    width: Math.min(xOf(last) + CELL.width, width) - origin.x,
    height: Math.min(yOf(last) + CELL.height, height) - origin.y,
  };
  return (
    <div className="relative flex min-h-0 flex-1 bg-sidebar">
      <ScrollRegion ref={ref} aria-label="Dependency graph">
        <div className="overflow-hidden" style={{ width: width * zoom, height: height * zoom }}>
          <div className="relative origin-top-left" style={{ scale: zoom }}>
            {size.width > 0 && size.height > 0 && (
              <svg
                aria-hidden
                {...size}
                viewBox={`${origin.x} ${origin.y} ${size.width} ${size.height}`}
                className="absolute max-w-none fill-none"
                style={{ left: origin.x, top: origin.y }}
              >
                <path d={pathOf(shownLinks)} className="stroke-muted-foreground/45" />
                <path
                  d={pathOf(shownLinks.filter(({ from, to }) => from === selected || to === selected))}
                  className="stroke-[1.5] stroke-foreground"
                />
              </svg>
            )}
            {stories.map((story) => {
              const place = places.get(story.key);
              if (!place || !touchesView(place)) return null;
              return (
                <Fragment key={story.key}>
                  <Node
                    className={classOf?.(story.key)}
                    story={story}
                    x={xOf(place)}
                    y={yOf(place)}
                    selected={place === selected}
                    onSelect={onSelect}
                  />
                  {beside?.({
                    key: story.key,
                    right: xOf(place) + NODE.width,
                    middle: yOf(place) + NODE.height / 2,
                    zoom,
                  })}
                </Fragment>
              );
            })}
          </div>
        </div>
      </ScrollRegion>
      <ZoomButtons zoom={zoom} levels={ZOOMS} onZoom={zoomTo} />
    </div>
  );
}

type NodeProps = Pick<StoriesViewProps, "onSelect"> & {
  story: GraphStory;
  className?: string | false;
  x: number;
  y: number;
  selected: boolean;
};

const Node = memo(function Node({ story, x, y, selected, className, onSelect }: NodeProps) {
  return (
    <button
      type="button"
      data-story={story.key}
      aria-current={selected}
      title={story.dependsOn.length > 0 ? `${story.title}\nNeeds ${story.dependsOn.join(", ")}` : story.title}
      className={cn(
        "absolute flex flex-col gap-0.5 rounded-lg border bg-card px-2.5 py-1.5 text-left text-xs shadow-xs hover:border-muted-foreground",
        BORDERS[storyLook(story.status, story.proof).tone],
        selected && "border-foreground ring-1 ring-foreground hover:border-foreground",
        className,
      )}
      style={{ left: x, top: y, ...NODE }}
      onClick={() => onSelect(story.key)}
    >
      <span className="flex w-full items-center gap-1.5">
        <StoryStatusIcon status={story.status} proof={story.proof} className="size-3.5" />
        <span className="truncate font-mono text-muted-foreground">{story.key}</span>
      </span>
      <span className="wrap-anywhere line-clamp-2">{story.title}</span>
    </button>
  );
});
