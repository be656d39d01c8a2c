import { Bot, RotateCw, TriangleAlert } from "lucide-react";
import dynamic from "next/dynamic";
import { Suspense } from "react";
import type { AgentEvent } from "@/core/agents/events";
import { cn } from "@/lib/utils";
import type { LogStream } from "@/protocol/log";
import { Fold } from "./fold";
import { Markdown } from "./markdown";
import type { ToolCall, ToolResult } from "./rows";
import { TerminalText } from "./terminal-text";

const EditDiff = dynamic(() => import("@/components/diff/edit-diff"));

const BOX = "rounded-md border bg-sidebar px-3 py-1.5";
const MAX_EDITS = 20;
const STREAM_LOOKS: Partial<Record<LogStream, string>> = {
  stderr: "text-muted-foreground",
  setup: "text-muted-foreground",
  note: "font-sans text-muted-foreground italic",
};

interface EventViewProps {
  event: AgentEvent;
  stream: LogStream;
  styles: string;
  results: ToolResult[];
  /** Something points at this line, so nothing in it stays folded. */
  unfolded: boolean;
}

export function EventView({ event, stream, styles, results, unfolded }: EventViewProps) {
  switch (event.type) {
    case "plain":
      return <TerminalText text={event.text} styles={styles} className={STREAM_LOOKS[stream]} />;
    case "unknown":
      return (
        <Fold summary="An event of an unknown kind" startsOpen={unfolded}>
          {() => <TerminalText text={event.text} className={cn(BOX, "text-muted-foreground")} />}
        </Fold>
      );
    case "text":
      return (
        <div className="max-w-3xl py-1.5">
          <Markdown text={event.text} />
        </div>
      );
    case "thinking":
    case "result":
      return (
        <Fold summary={event.type === "result" ? "Final message" : "Thinking"} startsOpen={unfolded}>
          {() => <Markdown text={event.text ?? ""} />}
        </Fold>
      );
    case "tool_call":
      return <ToolCallView call={event} result={results.find(({ id }) => id === event.id)} unfolded={unfolded} />;
    case "tool_result":
      return <Output result={event} />;
    case "start":
      return <p className="py-1 text-muted-foreground text-xs">Started{event.model && ` with ${event.model}`}</p>;
    case "subagent":
      return <p className="py-1 text-muted-foreground text-xs">A subagent {event.state}</p>;
    case "retry":
    case "failure": {
      const [Icon, tone] =
        event.type === "retry" ? [RotateCw, "text-status-attention"] : [TriangleAlert, "text-status-danger"];
      return (
        <div className={cn("flex gap-1.5 py-0.5", tone)}>
          <Icon className="mt-1 size-3 shrink-0" />
          <TerminalText className="font-sans" text={event.type === "retry" ? event.message : event.failure.message} />
        </div>
      );
    }
    case "usage":
    case "turn":
      return null;
  }
}

function Output({ result }: { result: ToolResult }) {
  const text = result.output.trimEnd() || "(no output)";
  return <TerminalText text={text} className={cn(BOX, result.isError && "border-status-danger/40")} />;
}

function ToolCallView({ call, result, unfolded }: { call: ToolCall; result?: ToolResult; unfolded: boolean }) {
  const summary = (
    <>
      {call.startsSubagent && <Bot className="size-3.5 shrink-0" />}
      <span className="max-w-1/2 shrink-0 truncate font-medium text-foreground">{call.name}</span>
      <span className={cn("truncate", !call.startsSubagent && "font-mono")}>{call.summary}</span>
      {result?.isError && <span className="shrink-0 text-status-danger">failed</span>}
    </>
  );
  const edits = call.edits?.slice(0, MAX_EDITS).map((edit, position) => ({ ...edit, position }));
  return (
    <Fold summary={summary} startsOpen={unfolded || edits !== undefined}>
      {() => (
        <>
          {edits ? (
            <Suspense>
              {edits.map(({ position, ...edit }) => (
                <EditDiff key={position} {...edit} />
              ))}
            </Suspense>
          ) : (
            <TerminalText text={describeInput(call.input)} className={cn(BOX, "text-muted-foreground")} />
          )}
          {result && (!edits || result.isError) && <Output result={result} />}
        </>
      )}
    </Fold>
  );
}

/** A field a line, with strings as they are: a script reads badly as JSON. */
function describeInput(input: unknown): string {
  const show = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value));
  if (typeof input !== "object" || input === null) return show(input ?? "");
  return Object.entries(input)
    .map(([name, value]) => `${name}: ${show(value)}`)
    .join("\n");
}
