import { Plus, X } from "lucide-react";
import { type PointerEvent, useMemo, useState } from "react";
import StoryGraph, { type NodeBox } from "@/components/run/story-graph";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { inWorkOrder } from "@/core/prd/compare";
import { cn } from "@/lib/utils";
import { StoryDialog } from "./story-dialog";
import { StoryTitle } from "./story-summary";
import { type StoredPrd, usePrdEdit, useStanding } from "./use-prd-edit";

/** The story and all that it waits for. None of them can wait for it. */
function needsOf({ stories }: StoredPrd, id: string): Set<string> {
  const dependencies = new Map(stories.map((story) => [story.id, story.dependsOn]));
  const needs = new Set([id]);
  for (const need of needs) for (const next of dependencies.get(need) ?? []) needs.add(next);
  return needs;
}

const storyAt = ({ clientX, clientY }: PointerEvent) =>
  document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>("[data-story]")?.dataset.story ?? null;

/** A link is dragged from a story's handle to the story that is to wait for it, or made by choosing one and then the other. */
export default function GraphEditor({ prd, mayEdit }: { prd: StoredPrd; mayEdit: boolean }) {
  const [selectedId, setSelectedId] = useState<string | null>(null);
  const [link, setLink] = useState<{ from: string; to: string | null; by: { x: number; y: number } } | null>(null);
  const [isEditing, setEditing] = useState(false);
  const edit = usePrdEdit(prd);
  const standingOf = useStanding(prd);
  const nodes = inWorkOrder(prd.stories).map((story) => ({ ...story, key: story.id, ...standingOf(story) }));
  const from = link?.from;
  const barred = useMemo(() => (from === undefined ? new Set() : needsOf(prd, from)), [prd, from]);
  const selected = prd.stories.find(({ id }) => id === selectedId);
  const isRefused = link !== null && link.to !== null && link.to !== link.from && barred.has(link.to);
  const setDependencies = (id: string, dependsOn: string[]) =>
    edit.mutate({ changes: [{ type: "update", id, fields: { dependsOn } }] });

  function choose(id: string) {
    if (link && barred.has(id)) return setLink(id === link.from ? null : { ...link, to: id, by: { x: 0, y: 0 } });
    const story = prd.stories.find((own) => own.id === id);
    if (link && story) setDependencies(id, [...story.dependsOn, link.from]);
    setLink(null);
    setSelectedId(id);
  }
  function handle({ key, right, middle, zoom }: NodeBox) {
    const begin = () => setLink({ from: key, to: null, by: { x: 0, y: 0 } });
    return (
      <div className="absolute" style={{ left: right, top: middle }}>
        {link?.from === key && (
          <svg aria-hidden className="pointer-events-none absolute z-10 size-px overflow-visible">
            <path
              d={`M0 0L${link.by.x} ${link.by.y}`}
              className={cn("stroke-2", isRefused ? "stroke-status-danger" : "stroke-foreground")}
            />
          </svg>
        )}
        <button
          type="button"
          aria-label={`Make a story wait for ${key}`}
          disabled={edit.isPending}
          className={cn(
            "absolute -top-3 -left-3 grid size-6 cursor-crosshair touch-none place-items-center rounded-full border bg-card text-muted-foreground hover:border-foreground hover:text-foreground",
            link?.from === key && "border-foreground text-foreground",
          )}
          onClick={({ detail }) => detail === 0 && begin()}
          onPointerDown={(event) => {
            event.currentTarget.setPointerCapture(event.pointerId);
            begin();
          }}
          onPointerMove={(event) => {
            if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
            const { x, y, width, height } = event.currentTarget.getBoundingClientRect();
            const by = { x: (event.clientX - x - width / 2) / zoom, y: (event.clientY - y - height / 2) / zoom };
            setLink({ from: key, to: storyAt(event), by });
          }}
          onPointerUp={(event) => {
            const to = storyAt(event);
            if (to === null) begin();
            else choose(to);
          }}
        >
          <Plus className="size-3" />
        </button>
      </div>
    );
  }
  const advice = mayEdit
    ? "Drag from a story’s + to the story that has to wait for it."
    : "Choose a story to see what it waits for.";
  return (
    <Card className="flex flex-col overflow-hidden" onKeyDown={({ key }) => key === "Escape" && setLink(null)}>
      <div className="flex min-h-12 flex-wrap items-center gap-2 border-b px-4 py-2">
        <p
          role="status"
          className={cn("min-w-40 flex-1", isRefused ? "text-status-danger" : !selected && "text-muted-foreground")}
        >
          {isRefused ? (
            `${link.to} cannot wait for ${link.from}, which waits for it already. That would be a cycle.`
          ) : link ? (
            `Choose the story that has to wait for ${link.from}.`
          ) : selected ? (
            <StoryTitle story={selected} />
          ) : (
            advice
          )}
        </p>
        {link && (
          <Button variant="outline" size="sm" onClick={() => setLink(null)}>
            Cancel
          </Button>
        )}
        {!link &&
          selected?.dependsOn.map((id) => (
            <Button
              key={id}
              variant="outline"
              size="sm"
              aria-label={`Stop ${selected.id} waiting for ${id}`}
              disabled={!mayEdit || edit.isPending}
              onClick={() =>
                setDependencies(
                  selected.id,
                  selected.dependsOn.filter((other) => other !== id),
                )
              }
            >
              after {id}
              <X />
            </Button>
          ))}
        {!link && selected && (
          <Button variant="outline" size="sm" onClick={() => setEditing(true)}>
            Open
          </Button>
        )}
      </div>
      <div className="flex h-[60dvh]">
        <StoryGraph
          stories={nodes}
          selectedKey={selectedId}
          onSelect={choose}
          classOf={(key) =>
            key !== from &&
            barred.has(key) &&
            "cursor-not-allowed border-dashed border-status-danger bg-transparent shadow-none hover:border-status-danger"
          }
          beside={mayEdit ? handle : undefined}
        />
      </div>
      {isEditing && selected && (
        <StoryDialog prd={prd} story={selected} mayEdit={mayEdit} onClose={() => setEditing(false)} />
      )}
    </Card>
  );
}
