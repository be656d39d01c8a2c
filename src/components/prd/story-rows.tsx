import { GripVertical, Plus } from "lucide-react";
import { useState } from "react";
import { SearchBox } from "@/components/common/search-input";
import { EmptyState } from "@/components/common/states";
import { StoryStatusIcon } from "@/components/common/status";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { inWorkOrder } from "@/core/prd/compare";
import { cn } from "@/lib/utils";
import { StoryActions } from "./story-actions";
import { StoryDialog } from "./story-dialog";
import { StoryFacts, StoryTitle } from "./story-summary";
import { type StoredPrd, type StoredStory, usePrdEdit, useStanding } from "./use-prd-edit";

const PAGE_SIZE = 100;

/** The stories in the order of work, in which a row can be dragged. */
export function StoryRows({ prd, mayEdit }: { prd: StoredPrd; mayEdit: boolean }) {
  const [search, setSearch] = useState("");
  const [limit, setLimit] = useState(PAGE_SIZE);
  const [editing, setEditing] = useState<{ story?: StoredStory } | null>(null);
  const [drag, setDrag] = useState<{ from: number; to: number } | null>(null);
  const edit = usePrdEdit(prd);
  const standingOf = useStanding(prd);
  const order = inWorkOrder(prd.stories);
  const found = [...order.entries()].filter(([, { id, title, labels }]) =>
    [id, title, ...labels].join("\n").toLowerCase().includes(search.trim().toLowerCase()),
  );
  function drop() {
    const moved = drag && drag.from !== drag.to && order[drag.from];
    if (!moved) return;
    const before = order[drag.to + Number(drag.to > drag.from)]?.id ?? null;
    edit.mutate({ changes: [{ type: "move", id: moved.id, before }] });
  }
  return (
    <div className="flex flex-col gap-3">
      <div className="flex justify-between gap-2">
        <SearchBox
          label="Find a story"
          placeholder="Find by id, title or label"
          className="max-w-64 flex-1"
          value={search}
          onChange={setSearch}
        />
        {mayEdit && (
          <Button variant="outline" onClick={() => setEditing({})}>
            <Plus />
            Add a story
          </Button>
        )}
      </div>
      <Card>
        {found.length === 0 && <EmptyState title="No story matches" />}
        <ol aria-label="Stories" className="divide-y">
          {found.slice(0, limit).map(([index, story]) => {
            const standing = standingOf(story);
            const isTarget = drag?.to === index && drag.from !== index;
            return (
              <li
                key={story.id}
                draggable={mayEdit}
                className={cn(
                  "group flex items-start gap-2.5 py-2.5 pr-2 pl-4",
                  drag?.from === index && "opacity-50",
                  isTarget &&
                    (drag.from > index
                      ? "shadow-[inset_0_2px_0_var(--foreground)]"
                      : "shadow-[inset_0_-2px_0_var(--foreground)]"),
                )}
                onDragStart={() => setDrag({ from: index, to: index })}
                onDragOver={(event) => {
                  if (!drag) return;
                  event.preventDefault();
                  if (drag.to !== index) setDrag({ ...drag, to: index });
                }}
                onDrop={drop}
                onDragEnd={() => setDrag(null)}
              >
                <StoryStatusIcon {...standing} className="mt-1" />
                <div className="grid min-w-0 flex-1 grid-cols-1 justify-items-start gap-1">
                  <button
                    type="button"
                    className="min-h-6 text-left hover:underline"
                    onClick={() => setEditing({ story })}
                  >
                    <StoryTitle story={story} />
                  </button>
                  <StoryFacts story={story} />
                </div>
                {mayEdit && (
                  <>
                    <GripVertical className="mt-1.5 size-4 cursor-grab text-muted-foreground opacity-0 group-hover:opacity-100 max-md:hidden" />
                    <StoryActions
                      prd={prd}
                      story={story}
                      status={standing.status}
                      up={order[index - 1]?.id}
                      down={index + 1 < order.length ? (order[index + 2]?.id ?? null) : undefined}
                      onEdit={() => setEditing({ story })}
                    />
                  </>
                )}
              </li>
            );
          })}
        </ol>
      </Card>
      {found.length > limit && (
        <Button variant="outline" className="self-center" onClick={() => setLimit(limit + PAGE_SIZE)}>
          Show more of the {found.length} stories
        </Button>
      )}
      {editing && <StoryDialog prd={prd} story={editing.story} mayEdit={mayEdit} onClose={() => setEditing(null)} />}
    </div>
  );
}
