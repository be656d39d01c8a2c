import { useQuery } from "@tanstack/react-query";
import { hasEnded } from "@/core/statuses";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";
import type { RunSummary } from "@/protocol/views";

export type Overview = RouterOutputs["home"]["overview"];
export type OverviewRun = Overview["runs"][number];

export function isLive({ status }: RunSummary): boolean {
  return !hasEnded(status) && status !== "needs_attention";
}

export function useOverview() {
  // The shell keeps it fresh, so a page that mounts need not ask again.
  return useQuery(useTRPC().home.overview.queryOptions(undefined, { staleTime: 60_000 }));
}
