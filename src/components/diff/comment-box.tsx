import { X } from "lucide-react";
import { Button } from "@/components/ui/button";
import { Textarea } from "@/components/ui/textarea";
import type { Comment } from "./comments";
import type { Comments } from "./use-comments";

export function CommentBox({ comment, comments }: { comment: Comment; comments: Comments }) {
  const remove = () => comments.remove([comment]);
  return (
    <div className="flex max-w-2xl items-start gap-1">
      <Textarea
        autoFocus={comment.text === ""}
        aria-label={`Comment on ${comment.path}, line ${comment.line}`}
        placeholder="What should the agent change here?"
        className="field-sizing-content min-h-14"
        value={comment.text}
        onChange={(event) => comments.save({ ...comment, text: event.target.value })}
        onKeyDown={(event) => event.key === "Escape" && comment.text === "" && remove()}
      />
      <Button variant="ghost" size="icon-sm" aria-label="Remove the comment" title="Remove" onClick={remove}>
        <X />
      </Button>
    </div>
  );
}
