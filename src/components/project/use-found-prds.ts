import { useQuery } from "@tanstack/react-query";
import { useTRPCClient } from "@/lib/trpc";

/** The PRD files on the default branch. A mutation in the API, because it fetches that branch. */
export function useFoundPrds(projectId: string) {
  const client = useTRPCClient();
  return useQuery({
    queryKey: ["found-prds", projectId],
    queryFn: () => client.project.findPrds.mutate({ projectId }),
  });
}
