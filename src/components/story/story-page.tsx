"use client";

import { SearchX } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { PageBody, PageHeader } from "@/components/common/page-header";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { StoryStatusBadge } from "@/components/common/status";
import { StoryConversation } from "@/components/conversation/story-conversation";
import { useRun } from "@/components/run/run-context";
import { useStoryKeys } from "@/components/run/use-story-keys";
import { SteeringNotes } from "@/components/steering/steering-notes";
import { Button } from "@/components/ui/button";
import { projectPath, runPath, storyPath } from "@/core/page-paths";
import { cn } from "@/lib/utils";
import type { StoryView } from "@/protocol/views";
import { needsAnswer, StoryAttention } from "./story-attention";
import { StoryFacts } from "./story-facts";
import { StoryMenu } from "./story-menu";
import { StorySections } from "./story-sections";
import { useStoryEvidence } from "./use-evidence";

export function StoryPage({ storyKey }: { storyKey: string }) {
  const { run, stories } = useRun();
  const router = useRouter();
  const story = stories.find(({ key }) => key === storyKey);
  useStoryKeys(stories, storyKey, (key) => router.push(storyPath(run.id, key)));
  return (
    <>
      <title>{`${storyKey} · ${run.name} · Ralph Fleet`}</title>
      <PageHeader
        breadcrumbs={[
          { label: run.projectName, href: projectPath(run.projectId) },
          { label: run.name, href: runPath(run.id) },
        ]}
        title={storyKey}
        actions={story && <StoryMenu story={story} variant="outline" />}
      >
        {story && <StoryStatusBadge status={story.status} proof={story.proof} />}
      </PageHeader>
      {story ? (
        <StoryBody story={story} />
      ) : (
        <EmptyState
          icon={SearchX}
          title="This run has no such story"
          action={
            <Button variant="outline" asChild>
              <Link href={runPath(run.id)}>See its stories</Link>
            </Button>
          }
        />
      )}
    </>
  );
}

function StoryBody({ story }: { story: StoryView }) {
  const { run } = useRun();
  const query = useStoryEvidence(story);
  return (
    <PageBody className="gap-4">
      <div className="wrap-anywhere">
        <h2 className="font-semibold text-lg">{story.title}</h2>
        {story.detail && !needsAnswer(story) && <p className="text-muted-foreground">{story.detail}</p>}
      </div>
      {needsAnswer(story) && story.hold?.kind !== "question" && (
        <div
          className={cn(
            "rounded-lg border px-4 py-3",
            story.status === "failed"
              ? "border-status-danger/30 bg-status-danger/5"
              : "border-status-attention/30 bg-status-attention/5",
          )}
        >
          <StoryAttention runId={run.id} story={story} />
        </div>
      )}
      <SteeringNotes storyKey={story.key} className="max-h-none rounded-lg border px-3" />
      <StoryConversation story={story} />
      <QueryBoundary query={query}>
        {(evidence) => (
          <div className="grid grid-cols-1 gap-x-10 gap-y-7 lg:grid-cols-[minmax(0,1fr)_15rem]">
            <StorySections story={story} evidence={evidence} />
            <StoryFacts story={story} jobs={evidence.jobs} />
          </div>
        )}
      </QueryBoundary>
    </PageBody>
  );
}
