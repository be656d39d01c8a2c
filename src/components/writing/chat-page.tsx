"use client";

import { useState } from "react";
import { Cost } from "@/components/common/cost";
import { PageHeader } from "@/components/common/page-header";
import { ScrollRegion } from "@/components/common/scroll-region";
import { Notice } from "@/components/common/section";
import { QueryBoundary } from "@/components/common/states";
import { Chat } from "@/components/conversation/chat";
import { RunAttention } from "@/components/run/run-attention";
import { useRun } from "@/components/run/run-context";
import { ToggleGroup, ToggleGroupItem } from "@/components/ui/toggle-group";
import { pluralise } from "@/core/format";
import { projectPath } from "@/core/page-paths";
import { cn } from "@/lib/utils";
import { ChatActions } from "./chat-actions";
import { DraftPanel } from "./draft-panel";
import { type DraftView, useDraft } from "./use-draft";

const TITLES = { prd: "Write a PRD", parallel: "Find what can run in parallel", split: "Split a story" };

function draftLabel({ review }: DraftView): string {
  return review?.proposal?.kind === "prd"
    ? `Draft: ${pluralise(review.proposal.prd.stories.length, "story")}`
    : "Draft";
}

function Standing() {
  const { run } = useRun();
  if (run.storyCounts.skipped > 0) return <Notice>This chat was discarded.</Notice>;
  if (!run.reason || run.reasonCode === "stories_held") return null;
  return (
    <Notice warning>
      <RunAttention run={run} />
    </Notice>
  );
}

/** Side by side, or on a narrow screen one at a time. */
function Panes({ draft }: { draft: DraftView }) {
  const { run, stories } = useRun();
  const [pane, setPane] = useState("chat");
  const [story] = stories;
  return (
    <>
      <div className="border-b px-4 py-2 md:px-6 lg:hidden">
        <ToggleGroup type="single" aria-label="View" value={pane} onValueChange={(next) => next && setPane(next)}>
          <ToggleGroupItem value="chat">Chat</ToggleGroupItem>
          <ToggleGroupItem value="draft">{draftLabel(draft)}</ToggleGroupItem>
        </ToggleGroup>
      </div>
      <div className="flex min-h-0 flex-1">
        <ScrollRegion aria-label="Chat" className={cn(pane !== "chat" && "max-lg:hidden")}>
          <div className="mx-auto grid max-w-2xl grid-cols-1 gap-4 p-4 md:p-6">
            {story && <Chat story={story} staysOpen={run.endedAt === null} />}
            <Standing />
          </div>
        </ScrollRegion>
        <ScrollRegion
          aria-label="Draft"
          className={cn("bg-sidebar lg:flex-[1.2] lg:border-l", pane !== "draft" && "max-lg:hidden")}
        >
          <div className="mx-auto grid max-w-3xl grid-cols-1 gap-4 p-4 md:p-6">
            <DraftPanel view={draft} />
          </div>
        </ScrollRegion>
      </div>
    </>
  );
}

export function ChatPage() {
  const { run } = useRun();
  const query = useDraft();
  const title = query.data ? TITLES[query.data.task.kind] : "Chat";
  return (
    <>
      <title>{`${title} · Ralph Fleet`}</title>
      <PageHeader
        breadcrumbs={[{ label: run.projectName, href: projectPath(run.projectId) }]}
        title={title}
        actions={query.data && <ChatActions view={query.data} />}
      >
        {run.costUsd !== null && (
          <span className="text-muted-foreground text-xs">
            <Cost usd={run.costUsd} spend={run.spend} />
          </span>
        )}
      </PageHeader>
      <QueryBoundary query={query}>{(draft) => <Panes draft={draft} />}</QueryBoundary>
    </>
  );
}
