import { Fragment, type ReactNode, useEffect, useEffectEvent, useMemo, useState } from "react";
import { flushSync } from "react-dom";
import { ScrollRegion } from "@/components/common/scroll-region";
import { CELL, linkPath, measureGraph, NODE, xOf, yOf } from "./graph-geometry";
import type { GraphPlace } from "./graph-layout";
import type { StoriesViewProps } from "./story-list";
import { type GraphStory, StoryNode } from "./story-node";
import { useViewport } from "./use-viewport";
import { ZoomButtons } from "./zoom-buttons";

const ZOOMS = [0.35, 0.5, 0.75, 1];
/** A graph opens at the width of the view, unless that takes less than this. */
const MIN_LEGIBLE_ZOOM = 0.75;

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
  const { places, links, width, height } = useMemo(() => measureGraph(stories), [stories]);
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
                  <StoryNode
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
