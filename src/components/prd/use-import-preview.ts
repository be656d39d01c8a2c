import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type RouterInputs, useTRPCClient } from "@/lib/trpc";
import { useDebounced } from "@/lib/use-debounced";

/** What importing the file would do. `version` is that of the PRD on the page, after which the answer may differ. */
export function useImportPreview(input: RouterInputs["prd"]["preview"] | null, version = 0) {
  const client = useTRPCClient();
  const current = JSON.stringify(input);
  const settled = useDebounced(current);
  const query = useQuery({
    queryKey: ["prd-preview", settled, version],
    queryFn: () => client.prd.preview.mutate(JSON.parse(settled)),
    enabled: settled !== "null",
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const problem = input && query.data?.problem;
  return {
    reading: (input && !query.error && query.data?.reading) || null,
    error: (input && query.error) || (problem ? { message: problem } : null),
    isUpdating: input !== null && (current !== settled || query.isFetching),
    refetch: query.refetch,
  };
}
