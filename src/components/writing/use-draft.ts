import { useQuery } from "@tanstack/react-query";
import { useRun } from "@/components/run/run-context";
import { useSocketEvent } from "@/lib/socket";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";
import { useRefetchOn } from "@/lib/use-refetch-on";

export type DraftView = RouterOutputs["writing"]["draft"];
export type Review = NonNullable<DraftView["review"]>;

export function useDraft() {
  const { run, stories } = useRun();
  const query = useQuery(useTRPC().writing.draft.queryOptions({ run: run.id }));
  useRefetchOn(query, `${stories[0]?.messageCount} ${run.status === "completed"}`);
  useSocketEvent("changed", (topic) => topic === "prds" && void query.refetch());
  return query;
}
