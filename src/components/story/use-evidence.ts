import { useQuery } from "@tanstack/react-query";
import { useRun } from "@/components/run/run-context";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";
import { useRefetchOn } from "@/lib/use-refetch-on";
import type { StoryView } from "@/protocol/views";

export type StoryEvidence = RouterOutputs["evidence"]["story"];

/** Fetched again whenever the story or one of its jobs has moved on. */
export function useStoryEvidence(story: StoryView) {
  const { run } = useRun();
  const query = useQuery(useTRPC().evidence.story.queryOptions({ run: run.id, story: story.key }));
  useRefetchOn(query, JSON.stringify([story, run.jobs.filter(({ storyKey }) => storyKey === story.key)]));
  return query;
}

export function useJobEvidence(jobId: string) {
  const { run } = useRun();
  const query = useQuery(useTRPC().evidence.job.queryOptions({ jobId }));
  useRefetchOn(query, JSON.stringify(run.jobs.find(({ id }) => id === jobId)));
  return query;
}
