import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import type { StoryStatus } from "@/core/statuses";
import { type RouterInputs, type RouterOutputs, useTRPC, useTRPCClient } from "@/lib/trpc";

export type StoredPrd = RouterOutputs["prd"]["get"];
export type StoredStory = StoredPrd["stories"][number];
export type Change = RouterInputs["prd"]["edit"]["changes"][number];

/** The run that the page was opened from, which takes the edits even if it has ended. */
export function useNamedRun({ runs }: StoredPrd) {
  const id = useSearchParams().get("run");
  return runs.find((run) => run.id === id);
}

export function useRefreshPrd() {
  const [trpc, queryClient] = [useTRPC(), useQueryClient()];
  return () => queryClient.invalidateQueries(trpc.prd.get.pathFilter());
}

/** Stays pending until the page has the result, so that a second change builds on the first. */
export function usePrdEdit(prd: StoredPrd, { inlineError = false } = {}) {
  const client = useTRPCClient();
  const run = useNamedRun(prd)?.id;
  return useMutation({
    mutationFn: ({ changes, baseVersion = prd.version }: { changes: Change[]; baseVersion?: number }) =>
      client.prd.edit.mutate({ prdId: prd.prdId, baseVersion, changes, run }),
    onSettled: useRefreshPrd(),
    meta: { inlineError },
  });
}

/** Where each story stands: in the run that is going, else in the PRD. */
export function useStanding(prd: StoredPrd) {
  const run = useNamedRun(prd) ?? prd.runs.find(({ isGoing }) => isGoing);
  const inRun = new Map(run?.stories.map((story) => [story.id, story]));
  return ({ id, passes }: StoredStory) => {
    const status: StoryStatus = inRun.get(id)?.status ?? (passes ? "done" : "pending");
    return { status, proof: inRun.get(id)?.proof ?? null };
  };
}
