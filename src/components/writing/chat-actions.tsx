import { useMutation } from "@tanstack/react-query";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { ConfirmDialog } from "@/components/common/confirm-dialog";
import { useRun } from "@/components/run/run-context";
import { Button } from "@/components/ui/button";
import { prdPath, projectPath } from "@/core/page-paths";
import { useTRPC } from "@/lib/trpc";
import { useMay } from "@/lib/use-may";
import type { DraftView } from "./use-draft";

export function ChatActions({ view: { review, messageCount, acceptedAs } }: { view: DraftView }) {
  const { run } = useRun();
  const trpc = useTRPC();
  const router = useRouter();
  const mayEdit = useMay("prd:edit", run.projectId);
  const accepting = useMutation(
    trpc.writing.accept.mutationOptions({ onSuccess: ({ prdId }) => router.push(prdPath(prdId)) }),
  );
  const discarding = useMutation(
    trpc.writing.discard.mutationOptions({ onSuccess: () => router.push(projectPath(run.projectId)) }),
  );
  if (acceptedAs) {
    return (
      <Button variant="outline" asChild>
        <Link href={prdPath(acceptedAs)}>Open the PRD</Link>
      </Button>
    );
  }
  if (!mayEdit || run.status === "completed") return null;
  return (
    <>
      <ConfirmDialog
        trigger={<Button variant="ghost">Discard</Button>}
        title="Discard this chat?"
        description="The agent stops, and no PRD is made or changed."
        confirmLabel="Discard"
        onConfirm={() => discarding.mutate({ run: run.id })}
      />
      <Button
        disabled={!review?.proposal || accepting.isPending || accepting.isSuccess}
        onClick={() => accepting.mutate({ run: run.id, messageCount, prdVersion: review?.prdVersion })}
      >
        Accept
      </Button>
    </>
  );
}
