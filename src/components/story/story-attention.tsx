"use client";

import { useMutation } from "@tanstack/react-query";
import Link from "next/link";
import { useState } from "react";
import { CopyCommand } from "@/components/common/copy";
import { IfMay } from "@/components/common/if-may";
import { OpenQuestion } from "@/components/conversation/open-question";
import { Button } from "@/components/ui/button";
import { storyPath } from "@/core/page-paths";
import { isHeldChange } from "@/core/statuses";
import { useTRPC } from "@/lib/trpc";
import type { StoryView } from "@/protocol/views";
import { type StoryAction, StoryDialog, takeoverCommand } from "./story-dialogs";

const MAX_FINDINGS = 8;

export function needsAnswer({ status }: StoryView): boolean {
  return status === "needs_attention" || status === "failed";
}

/** Why a story waits for a person, with the answers that they can give. */
export function StoryAttention({ runId, story }: { runId: string; story: StoryView }) {
  const trpc = useTRPC();
  const approving = useMutation(trpc.story.approve.mutationOptions());
  const retrying = useMutation(trpc.story.retry.mutationOptions());
  const [dialog, setDialog] = useState<StoryAction | null>(null);
  if (!needsAnswer(story)) return null;

  const { hold, key, work } = story;
  if (hold?.kind === "question") return <OpenQuestion runId={runId} storyKey={key} question={hold} />;
  const input = { run: runId, story: key };
  const findings = hold?.kind === "weakens_proof" ? hold.findings : [];

  const small = { size: "sm", variant: "outline", disabled: approving.isPending || retrying.isPending } as const;
  return (
    <div className="flex min-w-0 flex-wrap items-center justify-between gap-x-6 gap-y-2">
      <div className="wrap-anywhere grid min-w-0 flex-1 basis-72 gap-1">
        <p className="line-clamp-4">{findings.length > 0 ? "This change weakens the checks:" : story.detail}</p>
        {findings.length > 0 && (
          <ul className="list-inside list-disc text-muted-foreground">
            {findings.slice(0, MAX_FINDINGS).map((finding) => (
              <li key={finding}>{finding}</li>
            ))}
            {findings.length > MAX_FINDINGS && <li>and {findings.length - MAX_FINDINGS} more</li>}
          </ul>
        )}
        {hold?.kind === "takeover" && (
          <>
            <CopyCommand command={takeoverCommand("takeover", runId, key)} />
            <CopyCommand command={takeoverCommand("handback", runId, key)} />
          </>
        )}
      </div>
      <div className="flex flex-wrap items-center gap-2">
        {isHeldChange(hold) ? (
          <>
            <Button size="sm" variant="outline" asChild>
              <Link href={`${storyPath(runId, key)}#changes`}>See the change</Link>
            </Button>
            <IfMay permission="run:control">
              <Button {...small} onClick={() => setDialog("reject")}>
                Reject
              </Button>
            </IfMay>
            <IfMay permission={hold?.kind === "approval" ? "run:control" : "run:approve"}>
              <Button {...small} variant="default" onClick={() => approving.mutate({ ...input, commit: work?.commit })}>
                {approving.isPending ? "Approving…" : "Approve"}
              </Button>
            </IfMay>
          </>
        ) : (
          <IfMay permission="run:control">
            <Button {...small} onClick={() => setDialog("skip")}>
              Skip
            </Button>
            <Button {...small} onClick={() => retrying.mutate(input)}>
              {hold ? "Give back to the agent" : "Retry"}
            </Button>
          </IfMay>
        )}
      </div>
      {dialog && <StoryDialog runId={runId} storyKey={key} action={dialog} onClose={() => setDialog(null)} />}
    </div>
  );
}
