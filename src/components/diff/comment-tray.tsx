import { useMutation } from "@tanstack/react-query";
import { MessageSquare } from "lucide-react";
import { toast } from "sonner";
import { ConfirmDialog } from "@/components/common/confirm-dialog";
import { Button } from "@/components/ui/button";
import { pluralise } from "@/core/format";
import { useTRPC } from "@/lib/trpc";
import { toFollowUp } from "./comments";
import type { Comments } from "./use-comments";

interface CommentTrayProps {
  runId: string;
  storyKey: string | null;
  comments: Comments;
}

export function CommentTray({ runId, storyKey, comments }: CommentTrayProps) {
  const written = comments.all.filter(({ text }) => text.trim());
  const sending = useMutation(
    useTRPC().run.followUp.mutationOptions({
      onMutate: () => comments.all,
      onSuccess(_run, _input, sent) {
        comments.remove(sent);
        toast.success("The comments went to the agent.");
      },
    }),
  );
  if (written.length === 0) return null;
  return (
    <div className="sticky bottom-3 z-10 mx-auto flex items-center gap-2 rounded-lg border bg-popover py-1.5 pr-1.5 pl-3 shadow-lg">
      <MessageSquare className="size-3.5 text-muted-foreground max-md:hidden" />
      <span className="whitespace-nowrap font-medium md:mr-3">{pluralise(written.length, "comment")}</span>
      <ConfirmDialog
        trigger={
          <Button variant="ghost" size="sm">
            Discard
          </Button>
        }
        title="Discard these comments?"
        description="They have not been sent, and cannot be brought back."
        confirmLabel="Discard"
        onConfirm={() => comments.remove(comments.all)}
      />
      <Button
        size="sm"
        disabled={sending.isPending}
        onClick={() => sending.mutate({ run: runId, story: storyKey ?? undefined, text: toFollowUp(written) })}
      >
        Send to the agent
      </Button>
    </div>
  );
}
