import { parseAgentLine } from "@/core/agents";
import type { AgentEvent } from "@/core/agents/events";
import type { LogStream } from "@/protocol/log";
import type { JobView } from "@/protocol/views";
import { type Output, type Part, stderr, stdout } from "./terminal";

export interface LogSink {
  /** Whether the output of jobs that run side by side may alternate. */
  interleaves: boolean;
  wants(job: JobView): boolean;
  /** Resolves once the reader has taken it. */
  write(job: JobView, stream: LogStream, bytes: Buffer): Promise<unknown>;
}

const RESULT_LINES_SHOWN = 5;
const RESULT_LINE_LENGTH = 200;

/** The agents' own bytes, each on the stream that it was written to. */
export const rawSink: LogSink = {
  interleaves: false,
  wants: (job) => job.kind === "iteration",
  async write(_job, stream, bytes) {
    if (stream !== "stdout" && stream !== "stderr") return;
    const output = stream === "stdout" ? stdout : stderr;
    output.bytes(bytes);
    await output.flushed();
  },
};

export function transcriptSink(output: Output): LogSink {
  let lastJobId = "";
  /** For each job, the start of a line that its agent sends in pieces. */
  const unfinished = new Map<string, string>();
  const joinPieces = (jobId: string, event: AgentEvent | null): Part[][] => {
    const piece = event?.type === "text" && event.isPiece ? event.text : null;
    const text = (unfinished.get(jobId) ?? "") + (piece ?? "");
    const lines = text ? text.split("\n") : [];
    if (piece === null) unfinished.delete(jobId);
    else unfinished.set(jobId, lines.pop() ?? "");
    return [...lines.map((line) => [line]), ...(event && piece === null ? eventLines(event) : [])];
  };
  return {
    interleaves: true,
    wants: () => true,
    write(job, stream, bytes) {
      if (job.id !== lastJobId) output.line(["bold", `── ${titleOf(job)}`]);
      lastJobId = job.id;
      const lines = bytes.toString().replace(/\n$/, "").split("\n");
      output.lines(
        lines.flatMap((line): Part[][] => {
          if (stream === "stdout") {
            return parseAgentLine(job.iteration?.agent ?? "", line).flatMap((event) => joinPieces(job.id, event));
          }
          return [
            ...(stream === "note" ? joinPieces(job.id, null) : []),
            stream === "check" ? [line] : [["dim", line]],
          ];
        }),
      );
      return output.flushed();
    },
  };
}

function titleOf({ storyKey, iteration, hook }: JobView): string {
  const what = iteration
    ? `iteration ${iteration.number} of the run (${iteration.step})`
    : hook
      ? `hook ${hook}`
      : "checks";
  return storyKey ? `${storyKey}, ${what}` : what;
}

function eventLines(event: AgentEvent): Part[][] {
  const indent = "parentId" in event && event.parentId ? "    " : "";
  switch (event.type) {
    case "plain":
      return [[event.text]];
    case "text":
      return event.text.split("\n").map((line) => [indent, line]);
    case "tool_call":
      return [[indent, ["cyan", `> ${event.name} `], event.summary]];
    case "tool_result":
      return fold(event.output).map((line) => [indent, [event.isError ? "red" : "dim", `  ${line}`]]);
    case "subagent":
      return event.id === null ? [] : [[["dim", `Subagent ${event.state}: ${event.description}`]]];
    case "unknown":
      return fold(event.text).map((line) => [["dim", line]]);
    case "retry":
      return [[["yellow", event.message]]];
    case "failure":
      return [[["red", event.failure.message]]];
    // The result repeats the last message.
    case "result":
    case "start":
    case "thinking":
    case "usage":
    case "turn":
      return [];
  }
}

function fold(output: string): string[] {
  const lines = output.trimEnd().split("\n").filter(Boolean);
  const shown = lines
    .slice(0, RESULT_LINES_SHOWN)
    .map((line) => (line.length > RESULT_LINE_LENGTH ? `${line.slice(0, RESULT_LINE_LENGTH)}…` : line));
  return lines.length > shown.length ? [...shown, `… and ${lines.length - shown.length} more`] : shown;
}
