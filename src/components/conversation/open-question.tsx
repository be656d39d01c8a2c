import Link from "next/link";
import { IfMay } from "@/components/common/if-may";
import { Markdown } from "@/components/transcript/markdown";
import type { Question } from "@/core/conversation/types";
import { storyPath } from "@/core/page-paths";
import { AnswerForm } from "./answer-form";

/** A story's question away from its conversation, as on Home. */
export function OpenQuestion({ runId, storyKey, question }: { runId: string; storyKey: string; question: Question }) {
  return (
    <div className="grid min-w-0 max-w-3xl grid-cols-1 gap-2">
      <Markdown text={question.text} />
      <IfMay permission="run:control">
        <AnswerForm runId={runId} storyKey={storyKey} question={question} />
      </IfMay>
      <Link
        href={storyPath(runId, storyKey)}
        className="justify-self-start py-1 text-muted-foreground text-xs underline underline-offset-4 hover:text-foreground"
      >
        {question.isChat ? "Open the chat" : "See what led to the question"}
      </Link>
    </div>
  );
}
