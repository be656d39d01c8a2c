import { Bot, CheckCheck, Compass, Ellipsis, Hand, Redo2, RotateCw, SkipForward, Undo2 } from "lucide-react";
import { useState } from "react";
import { StoryProfileDialog } from "@/components/agents/story-profile-dialog";
import { useRun } from "@/components/run/run-context";
import { SteerDialog } from "@/components/steering/steer-dialog";
import { Button } from "@/components/ui/button";
import {
  DropdownMenu,
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuTrigger,
} from "@/components/ui/dropdown-menu";
import { reachDependents } from "@/core/engine/graph";
import { useMay } from "@/lib/use-may";
import type { StoryView } from "@/protocol/views";
import { type StoryAction, StoryDialog } from "./story-dialogs";

function actionsFor({ status, commit, hold }: StoryView) {
  const hasLanded = status === "done" && commit !== null;
  const isOpen = status !== "done";
  const canRetry = status === "failed" || status === "skipped" || status === "needs_attention";
  return (
    [
      { action: "steer", label: "Steer with a note", Icon: Compass, offered: isOpen && status !== "skipped" },
      { action: "retry", label: "Retry with a note", Icon: RotateCw, offered: canRetry },
      { action: "takeover", label: "Take over", Icon: Hand, offered: isOpen && hold?.kind !== "takeover" },
      { action: "profile", label: "Choose its profile", Icon: Bot, offered: isOpen },
      { action: "markDone", label: "Mark done", Icon: CheckCheck, offered: isOpen },
      { action: "skip", label: "Skip", Icon: SkipForward, offered: isOpen && status !== "skipped" },
      { action: "redo", label: "Redo", Icon: Redo2, offered: hasLanded },
      { action: "revert", label: "Revert", Icon: Undo2, offered: hasLanded },
    ] as const
  ).filter(({ offered }) => offered);
}

export function StoryMenu({ story, variant }: { story: StoryView; variant: "ghost" | "outline" }) {
  const { run, stories } = useRun();
  const [dialog, setDialog] = useState<StoryAction | "profile" | "steer" | null>(null);
  const actions = useMay("run:control") ? actionsFor(story) : [];
  const dependents = () => {
    const nodes = stories.map(({ key, dependsOn }) => ({ key, definition: { dependsOn } }));
    return [...reachDependents(nodes, [story.key]).keys()];
  };
  if (actions.length === 0) return null;
  return (
    <>
      <DropdownMenu>
        <DropdownMenuTrigger asChild>
          <Button variant={variant} size="icon-sm" aria-label={`Actions for ${story.key}`}>
            <Ellipsis />
          </Button>
        </DropdownMenuTrigger>
        <DropdownMenuContent align="end">
          {actions.map(({ action, label, Icon }) => (
            <DropdownMenuItem key={action} onSelect={() => setDialog(action)}>
              <Icon />
              {label}
            </DropdownMenuItem>
          ))}
        </DropdownMenuContent>
      </DropdownMenu>
      {dialog === "profile" && <StoryProfileDialog storyKey={story.key} onClose={() => setDialog(null)} />}
      {dialog === "steer" && <SteerDialog runId={run.id} story={story.key} onClose={() => setDialog(null)} />}
      {dialog && dialog !== "profile" && dialog !== "steer" && (
        <StoryDialog
          runId={run.id}
          storyKey={story.key}
          action={dialog}
          dependents={dependents()}
          onClose={() => setDialog(null)}
        />
      )}
    </>
  );
}
