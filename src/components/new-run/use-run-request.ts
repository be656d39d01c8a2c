import { keepPreviousData, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { runPath } from "@/core/page-paths";
import { type RouterInputs, useTRPC, useTRPCClient } from "@/lib/trpc";
import { useDebounced } from "@/lib/use-debounced";
import type { ChosenPrd } from "./use-prd-choice";

type RunRequest = Omit<RouterInputs["run"]["start"], "prds"> & { prds: ChosenPrd[] };

/** The plan that follows the form, and the start. */
export function useRunRequest(request: RunRequest) {
  const trpc = useTRPC();
  const client = useTRPCClient();
  const queryClient = useQueryClient();
  const router = useRouter();

  async function withText({ path, text, storedId }: ChosenPrd) {
    if (!storedId) return { path, text };
    return { path, text: (await queryClient.ensureQueryData(trpc.project.prd.queryOptions({ prdId: storedId }))).text };
  }
  const toInput = async ({ prds, ...rest }: RunRequest) => ({ ...rest, prds: await Promise.all(prds.map(withText)) });

  const current = JSON.stringify(request);
  const settled = useDebounced(current);
  const planned: RunRequest = JSON.parse(settled);
  const preview = useQuery({
    // Under the settings' key, so that a change of them or of a variable plans again.
    queryKey: [...trpc.settings.pathKey(), "plan", settled],
    queryFn: async () => client.preview.run.mutate(await toInput(planned)),
    enabled: planned.prds.length > 0,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const start = useMutation({
    mutationFn: async () => client.run.start.mutate(await toInput(request)),
    onSuccess: ({ run }) => router.push(runPath(run.id)),
  });

  const hasPrd = request.prds.length > 0;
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
