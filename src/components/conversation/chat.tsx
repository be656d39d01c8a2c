"use client";

import { useQuery } from "@tanstack/react-query";
import { FileText, LoaderCircle } from "lucide-react";
import Link from "next/link";
import { useEffect, useRef } from "react";
import { IfMay } from "@/components/common/if-may";
import { QueryBoundary } from "@/components/common/states";
import { useRun } from "@/components/run/run-context";
import { Markdown } from "@/components/transcript/markdown";
import type { Message } from "@/core/conversation/types";
import { jobPath } from "@/core/page-paths";
import { useTRPC } from "@/lib/trpc";
import { useRefetchOn } from "@/lib/use-refetch-on";
import type { StoryView } from "@/protocol/views";
import { AnswerForm } from "./answer-form";

function MessageView({ message: { author, text, files } }: { message: Message }) {
  if (author === null) {
    return (
      <article aria-label="The agent" className="min-w-0">
        <Markdown text={text} />
      </article>
    );
  }
  return (
    <article aria-label={author} className="ml-8 grid min-w-0 gap-1 justify-self-end rounded-lg bg-muted px-3 py-2">
      <p className="font-medium text-muted-foreground text-xs">{author}</p>
      <p className="wrap-anywhere whitespace-pre-wrap">{text}</p>
      {files.map((path) => (
        <p key={path} className="wrap-anywhere flex items-center gap-1 font-mono text-muted-foreground text-xs">
          <FileText className="size-3 shrink-0" />
          {path}
        </p>
      ))}
    </article>
  );
}

function AgentAtWork({ story }: { story: StoryView }) {
  const { run } = useRun();
  const job = run.jobs.find(({ kind, storyKey }) => kind === "iteration" && storyKey === story.key);
  if (!job) return null;
  return (
    <p role="status" className="flex items-center gap-2 text-muted-foreground">
      <LoaderCircle className="size-3.5 motion-safe:animate-spin" />
      {job.startedAt === null ? "Waiting for a free slot." : "The agent is working."}
      {job.startedAt !== null && (
        <Link href={jobPath(run.id, job.id)} className="underline underline-offset-4 hover:text-foreground">
          Watch
        </Link>
      )}
    </p>
  );
}

/** A story's conversation, live. `staysOpen`: the agent will speak again, so the input stays between its turns. */
export function Chat({ story, staysOpen }: { story: StoryView; staysOpen: boolean }) {
  const { run } = useRun();
  const query = useQuery(useTRPC().conversation.messages.queryOptions({ run: run.id, story: story.key }));
  useRefetchOn(query, story.messageCount);
  const count = query.data?.length ?? 0;
  // Its answers are offered only once the question itself is on the page.
  const question = story.hold?.kind === "question" && story.hold.number < count ? story.hold : null;

  const end = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (count > 0) end.current?.scrollIntoView({ block: "nearest" });
  }, [count]);

  return (
    <div className="grid min-w-0 grid-cols-1 content-start gap-4">
      <QueryBoundary query={query}>
        {(messages) => (
          <div role="log" aria-label="Messages" className="grid grid-cols-1 gap-4">
            {[...messages.entries()].map(([number, message]) => (
              <MessageView key={number} message={message} />
            ))}
          </div>
        )}
      </QueryBoundary>
      <div ref={end} className="grid scroll-mb-24 grid-cols-1 gap-4 empty:hidden">
        {staysOpen && <AgentAtWork story={story} />}
        {(question || staysOpen) && (
          <IfMay permission="run:control" projectId={run.projectId}>
            <AnswerForm runId={run.id} storyKey={story.key} question={question} />
          </IfMay>
        )}
      </div>
    </div>
  );
}
