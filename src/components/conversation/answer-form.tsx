"use client";

import { useMutation } from "@tanstack/react-query";
import { FormError } from "@/components/common/field";
import { Button } from "@/components/ui/button";
import type { Question } from "@/core/conversation/types";
import { useTRPC } from "@/lib/trpc";
import { MentionInput } from "./mention-input";
import { useUnsent } from "./use-unsent";

interface AnswerFormProps {
  runId: string;
  storyKey: string;
  /** Null while the agent has the turn: the person can type ahead. */
  question: Question | null;
}

/** The suggested answers, and room for one's own. */
export function AnswerForm({ runId, storyKey, question }: AnswerFormProps) {
  const [text, setText] = useUnsent(`${runId} ${storyKey}`);
  const answering = useMutation(useTRPC().conversation.answer.mutationOptions({ meta: { inlineError: true } }));
  const isSent = answering.isPending || (answering.isSuccess && answering.variables.question === question?.number);
  const open = isSent ? null : question;

  const answerWith = (answer: string) =>
    answering.mutateAsync({ run: runId, story: storyKey, question: open?.number, text: answer }).then(
      () => true,
      () => false,
    );
  async function send() {
    if (open && text.trim() && (await answerWith(text))) setText("");
  }
  return (
    <div className="grid min-w-0 grid-cols-1 gap-2">
      {question && question.options.length > 0 && (
        <fieldset aria-label="Suggested answers" disabled={!open} className="flex min-w-0 flex-wrap gap-2">
          {question.options.map((option) => (
            <Button
              key={option}
              variant="outline"
              className="wrap-anywhere h-auto min-h-8 shrink whitespace-normal py-1 text-left font-normal max-md:h-auto max-md:min-h-9"
              onClick={() => answerWith(option)}
            >
              {option}
            </Button>
          ))}
        </fieldset>
      )}
      <div className="flex items-start gap-2">
        <MentionInput
          aria-label="Your answer"
          placeholder="Your answer. @ names a file."
          rows={1}
          className="field-sizing-content max-h-48 min-h-8 resize-none py-[5px] max-md:min-h-9"
          source={{ run: runId }}
          value={text}
          onChange={setText}
          onSend={send}
        />
        <Button disabled={!open || !text.trim()} onClick={send}>
          Send
        </Button>
      </div>
      <FormError error={answering.error} />
    </div>
  );
}
