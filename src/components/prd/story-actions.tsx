import { ArrowDown, ArrowUp, CheckCheck, Ellipsis, Pencil, RotateCcw, Split, Trash2 } from "lucide-react";
import { useState } from "react";
import { ConfirmDialog } from "@/components/common/confirm-dialog";
import { Button } from "@/components/ui/button";
import {
  DropdownMenu,
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuTrigger,
} from "@/components/ui/dropdown-menu";
import { useProposal } from "@/components/writing/use-proposal";
import type { StoryStatus } from "@/core/statuses";
import { listSome } from "@/core/text";
import { type Change, type StoredPrd, type StoredStory, usePrdEdit } from "./use-prd-edit";

interface StoryActionsProps {
  prd: StoredPrd;
  story: StoredStory;
  status: StoryStatus;
  /** The story that it goes before when it is moved; null for the end. Left out where it cannot go further. */
  up?: string;
  down?: string | null;
  onEdit: () => void;
}

export function StoryActions({ prd, story, status, up, down, onEdit }: StoryActionsProps) {
  const edit = usePrdEdit(prd);
  const proposing = useProposal();
  /** The version that was on the page when the person chose to delete. */
  const [deletingAt, setDeletingAt] = useState<number | null>(null);
  const { id } = story;
  const make = (change: Change) => () => edit.mutate({ changes: [change] });
  const actions = [
    { label: "Edit", Icon: Pencil, act: onEdit },
    up !== undefined && { label: "Move up", Icon: ArrowUp, act: make({ type: "move", id, before: up }) },
    down !== undefined && { label: "Move down", Icon: ArrowDown, act: make({ type: "move", id, before: down }) },
    status !== "done" && {
      label: "Split this story",
      Icon: Split,
      act: () => proposing.mutate({ prdId: prd.prdId, storyId: id }),
    },
    status !== "done" && { label: "Mark done", Icon: CheckCheck, act: make({ type: "done", id }) },
    status !== "pending" && { label: "Reset", Icon: RotateCcw, act: make({ type: "reset", id }) },
  ].filter((action) => action !== false);
  const dependents = deletingAt === null ? [] : prd.stories.filter(({ dependsOn }) => dependsOn.includes(id));
  return (
    <>
      <DropdownMenu>
        <DropdownMenuTrigger asChild>
          <Button variant="ghost" size="icon-sm" aria-label={`Actions for ${id}`}>
            <Ellipsis />
          </Button>
        </DropdownMenuTrigger>
        <DropdownMenuContent align="end">
          {actions.map(({ label, Icon, act }) => (
            <DropdownMenuItem key={label} disabled={edit.isPending} onSelect={act}>
              <Icon />
              {label}
            </DropdownMenuItem>
          ))}
          <DropdownMenuItem variant="destructive" onSelect={() => setDeletingAt(prd.version)}>
            <Trash2 />
            Delete
          </DropdownMenuItem>
        </DropdownMenuContent>
      </DropdownMenu>
      {deletingAt !== null && (
        <ConfirmDialog
          open
          onOpenChange={() => setDeletingAt(null)}
          title={`Delete ${id}?`}
          description={[
            status === "running" && "Its agent is stopped.",
            dependents.length > 0 && `${listSome(dependents.map((each) => each.id))} will no longer wait for it.`,
            "It stays in the PRD’s history, and code that has landed stays on its branch.",
          ]
            .filter(Boolean)
            .join(" ")}
          confirmLabel="Delete"
          onConfirm={() => edit.mutate({ changes: [{ type: "delete", id }], baseVersion: deletingAt })}
        />
      )}
    </>
  );
}
