import { useQuery } from "@tanstack/react-query";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";

export type Overview = RouterOutputs["home"]["overview"];
export type OverviewRun = Overview["runs"][number];

export function useOverview() {
  // The shell keeps it fresh, so a page that mounts need not ask again.
  return useQuery(useTRPC().home.overview.queryOptions(undefined, { staleTime: 60_000 }));
}
