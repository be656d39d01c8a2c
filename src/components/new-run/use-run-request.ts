import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { runPath } from "@/core/page-paths";
import { type RouterInputs, useTRPC, useTRPCClient } from "@/lib/trpc";
import { useDebounced } from "@/lib/use-debounced";

type RunRequest = RouterInputs["run"]["start"];

const hasWork = ({ prds, workflow }: RunRequest) => Boolean(prds?.length || workflow);

/** The plan that follows the form, and the start. */
export function useRunRequest(request: RunRequest) {
  const trpc = useTRPC();
  const client = useTRPCClient();
  const router = useRouter();

  const current = JSON.stringify(request);
  const settled = useDebounced(current);
  const planned: RunRequest = JSON.parse(settled);
  const preview = useQuery({
    // Under the settings' key, so that a change of them or of a variable plans again.
    queryKey: [...trpc.settings.pathKey(), "plan", settled],
    queryFn: () => client.preview.run.mutate(planned),
    enabled: hasWork(planned),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const start = useMutation({
    mutationFn: () => client.run.start.mutate(request),
    onSuccess: ({ run }) => router.push(runPath(run.id)),
  });

  const hasPrd = hasWork(request);
  const isUpdating = hasPrd && (current !== settled || preview.isFetching);
  const error = preview.error ?? preview.data?.problem ?? null;
  return {
    plan: hasPrd && !error ? (preview.data?.plan ?? undefined) : undefined,
    error: hasPrd ? error : null,
    isBranchTaken: hasPrd && preview.data?.problem?.code === "conflict",
    isUpdating,
    canStart: hasPrd && !start.isPending && !start.isSuccess && (isUpdating || !error),
    start: () => start.mutate(),
  };
}
