import { useMutation } from "@tanstack/react-query";
import { CircleCheck, FileText } from "lucide-react";
import { Notice } from "@/components/common/section";
import { EmptyState } from "@/components/common/states";
import { useRun } from "@/components/run/run-context";
import { Markdown } from "@/components/transcript/markdown";
import { Button } from "@/components/ui/button";
import { pluralise } from "@/core/format";
import { askForRepair } from "@/core/writing/brief";
import { declaresDependencies } from "@/core/writing/saving";
import { useTRPC } from "@/lib/trpc";
import { useMay } from "@/lib/use-may";
import { DraftedStories } from "./drafted-stories";
import { ParallelProposal } from "./parallel-proposal";
import { ProposedGraph } from "./proposed-graph";
import type { DraftView, Review } from "./use-draft";

function Problem({ problem }: { problem: string }) {
  const { run, stories } = useRun();
  const answering = useMutation(useTRPC().conversation.answer.mutationOptions());
  const mayAnswer = useMay("run:control", run.projectId);
  const [{ key = "", hold = null } = {}] = stories;
  return (
    <Notice>
      <p>This draft cannot be accepted yet. {problem}</p>
      {mayAnswer && hold?.kind === "question" && (
        <Button
          variant="outline"
          size="sm"
          className="mt-2"
          disabled={answering.isPending}
          onClick={() =>
            answering.mutate({ run: run.id, story: key, question: hold.number, text: askForRepair(problem) })
          }
        >
          Tell the agent
        </Button>
      )}
    </Notice>
  );
}

function ProposalView({ review: { proposal, saving } }: { review: Review }) {
  if (proposal?.kind === "parallel") return saving && <ParallelProposal proposal={proposal} saving={saving} />;
  if (proposal?.kind === "split") {
    const { stories, parts } = proposal;
    return (
      <>
        <h2 className="font-semibold text-lg">{pluralise(parts.length, "story")} in place of one</h2>
        <DraftedStories stories={stories.filter(({ id }) => parts.includes(id))} />
        {declaresDependencies(stories) && <ProposedGraph stories={stories} />}
      </>
    );
  }
  return (
    proposal && (
      <>
        <h2 className="wrap-anywhere font-semibold text-lg">{proposal.prd.name}</h2>
        {proposal.prd.description && <Markdown text={proposal.prd.description} />}
        <DraftedStories stories={proposal.prd.stories} />
      </>
    )
  );
}

export function DraftPanel({ view: { task, draft, review, acceptedAs } }: { view: DraftView }) {
  if (acceptedAs && !review) return <EmptyState icon={CircleCheck} title="The PRD has this change now" />;
  if (!review) return <EmptyState icon={FileText} title="No draft yet" description="It grows here as you talk." />;
  const isBehind = task.kind !== "prd" && review.prdVersion !== null && review.prdVersion !== task.version;
  return (
    <>
      {review.problem && <Problem problem={review.problem} />}
      {isBehind && <Notice warning>The PRD has been edited since the agent read it.</Notice>}
      <ProposalView review={review} />
      <details open={!review.proposal}>
        <summary className="cursor-pointer py-1 text-muted-foreground">The whole text</summary>
        <pre className="wrap-anywhere whitespace-pre-wrap pt-2 font-mono text-xs">{draft}</pre>
      </details>
    </>
  );
}
