import { useMutation } from "@tanstack/react-query";
import { toast } from "sonner";
import { describeAdded } from "@/core/tracker/naming";
import { useTRPC } from "@/lib/trpc";

export function useRefresh(run: string): () => void {
  const { mutate, isPending } = useMutation(
    useTRPC().tracker.refresh.mutationOptions({
      onSuccess: ({ added, notices }) => toast(describeAdded(added), { description: notices.join(" ") || undefined }),
    }),
  );
  return () => {
    if (!isPending) mutate({ run });
  };
}
