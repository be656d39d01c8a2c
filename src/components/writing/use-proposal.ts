import { useMutation } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { chatPath } from "@/core/page-paths";
import { useTRPC } from "@/lib/trpc";

/** Has an agent propose a change to a PRD, and opens that chat. */
export function useProposal() {
  const router = useRouter();
  return useMutation(
    useTRPC().writing.propose.mutationOptions({ onSuccess: ({ run }) => router.push(chatPath(run.id)) }),
  );
}
