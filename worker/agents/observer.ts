import { StringDecoder } from "node:string_decoder";
import type { AgentDefinition } from "@/core/agents";
import type { AgentEvent, AgentFailure, TokenUsage } from "@/core/agents/events";
import { ClaimDetector, isClaim } from "@/core/claim";
import { LineChunker } from "../output/chunker";

/** A longer event is stored, but not understood. */
const MAX_EVENT_BYTES = 8 * 1024 * 1024;

export interface Observation {
  /** Null: all of stdout is the final message. */
  finalMessage: string | null;
  promised: boolean;
  failure: AgentFailure | null;
  usage: TokenUsage | null;
  costUsd: number | null;
}

/** Follows an agent's stdout in bounded memory. */
export interface Observer {
  push(piece: Buffer): void;
  /** "finished": it has given its result, and only has to exit. */
  phase(): "working" | "in_tool" | "finished";
  end(): Observation;
}

export function observe({ parseLine }: AgentDefinition, prompt: string): Observer {
  return parseLine ? new EventObserver(parseLine) : observeText(prompt);
}

function observeText(prompt: string): Observer {
  const decoder = new StringDecoder();
  const claim = new ClaimDetector(prompt);
  return {
    push: (piece) => claim.push(decoder.write(piece)),
    phase: () => (claim.isClaim ? "finished" : "working"),
    end() {
      claim.push(decoder.end());
      return { finalMessage: null, promised: claim.isClaim, failure: null, usage: null, costUsd: null };
    },
  };
}

class EventObserver implements Observer {
  private readonly lines = new LineChunker(MAX_EVENT_BYTES);
  private readonly openTools = new Set<string>();
  private readonly openSubagents = new Set<string>();
  /** Of the current turn. A background subagent's report starts another. */
  private result: string | null = null;
  private failure: AgentFailure | null = null;
  private totals: Pick<Observation, "usage" | "costUsd"> = { usage: null, costUsd: null };

  constructor(private readonly parseLine: (line: string) => AgentEvent[]) {}

  push(piece: Buffer): void {
    this.read(this.lines.push(piece));
  }

  phase() {
    if ((this.result !== null || this.failure) && this.openSubagents.size === 0) return "finished";
    return this.openTools.size > 0 ? "in_tool" : "working";
  }

  end(): Observation {
    this.read(this.lines.end());
    const finalMessage = this.result ?? "";
    return { finalMessage, promised: isClaim(finalMessage), failure: this.failure, ...this.totals };
  }

  private read(chunks: Buffer[]): void {
    for (const line of chunks.flatMap((chunk) => chunk.toString().split("\n"))) {
      if (line) for (const event of this.parseLine(line)) this.apply(event);
    }
  }

  private apply(event: AgentEvent): void {
    if (event.type === "start" || ("parentId" in event && event.parentId === null && event.type !== "tool_result")) {
      this.result = null;
      this.failure = null;
    }
    switch (event.type) {
      case "tool_call":
        // A subagent reports its own tool calls, and its silence between them is silence.
        if (!event.startsSubagent) this.openTools.add(event.id);
        break;
      case "tool_result":
        this.openTools.delete(event.id);
        break;
      case "subagent":
        if (event.state === "started") this.openSubagents.add(event.id);
        else this.openSubagents.delete(event.id);
        break;
      case "usage":
        this.totals = { usage: event.usage, costUsd: event.costUsd };
        break;
      case "failure":
        this.result = null;
        // A failure may be told twice, and the first telling has more detail.
        this.failure ??= event.failure;
        break;
      case "result":
        this.result = event.text;
        this.failure = null;
        break;
    }
  }
}
