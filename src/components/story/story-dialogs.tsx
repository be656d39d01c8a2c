"use client";

import { useMutation } from "@tanstack/react-query";
import { ConfirmDialog } from "@/components/common/confirm-dialog";
import { CopyCommand } from "@/components/common/copy";
import { NoteDialog } from "@/components/run/note-dialog";
import { shellWord } from "@/core/shell";
import { listSome } from "@/core/text";
import { useTRPCClient } from "@/lib/trpc";

export type StoryAction = "retry" | "reject" | "skip" | "markDone" | "takeover" | "revert" | "redo";

interface StoryDialogProps {
  runId: string;
  storyKey: string;
  action: StoryAction;
  /** The stories that need this one, directly or not. */
  dependents?: string[];
  onClose: () => void;
}

export function takeoverCommand(verb: "takeover" | "handback", runId: string, key: string): string {
  return `ralph-fleet ${verb} ${runId} ${key.startsWith("-") ? "-- " : ""}${shellWord(key)}`;
}

export function StoryDialog({ runId, storyKey: key, action, dependents = [], onClose }: StoryDialogProps) {
  const { story } = useTRPCClient();
  const takesNote = action === "retry" || action === "reject";
  const acting = useMutation({
    meta: { inlineError: takesNote },
    async mutationFn(note: string) {
      const input = { run: runId, story: key };
      if (action === "revert" || action === "redo") await story.revert.mutate({ ...input, redo: action === "redo" });
      else if (takesNote) await story[action].mutate({ ...input, note: note || undefined });
      else await story[action].mutate(input);
    },
  });

  if (takesNote) {
    return (
      <NoteDialog
        title={action === "retry" ? `Retry ${key}` : `Reject the change to ${key}`}
        description="The story goes back to the agent with its work so far and a fresh allowance of iterations."
        label="A note for the agent"
        submitLabel={action === "retry" ? "Retry" : "Reject"}
        sending={acting}
        onSubmit={(note) => acting.mutate(note, { onSuccess: onClose })}
        onClose={onClose}
      />
    );
  }

  const { title, label, description } = wording(action, key);
  return (
    <ConfirmDialog
      open
      onOpenChange={onClose}
      title={title}
      description={description}
      confirmLabel={label}
      destructive={action !== "takeover" && action !== "markDone"}
      onConfirm={() => acting.mutate("")}
    >
      {action === "takeover" && <CopyCommand command={takeoverCommand("takeover", runId, key)} />}
      {dependents.length > 0 && action !== "takeover" && (
        <p className="wrap-anywhere">
          Stories that depend on it: <span className="font-mono text-xs">{listSome(dependents, 30)}</span>
        </p>
      )}
    </ConfirmDialog>
  );
}

function wording(action: Exclude<StoryAction, "retry" | "reject">, key: string) {
  return {
    skip: {
      title: `Skip ${key}?`,
      label: "Skip",
      description: "Work on it ends and nothing of it lands. You can retry it later.",
    },
    markDone: {
      title: `Mark ${key} done?`,
      label: "Mark done",
      description: "Work on it ends and nothing of it lands. No check vouches for it, so it shows as unverified.",
    },
    takeover: {
      title: `Take over ${key}?`,
      label: "Take over",
      description: "The agents leave it to you. Run this inside the repository to get its latest work as a branch.",
    },
    revert: {
      title: `Revert ${key}?`,
      label: "Revert",
      description: "A new commit takes its change back, and lands once it has passed the checks.",
    },
    redo: {
      title: `Redo ${key}?`,
      label: "Redo",
      description: "A checked commit takes its change back, and then an agent starts the story afresh.",
    },
  }[action];
}
