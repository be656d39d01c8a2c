import { StringDecoder } from "node:string_decoder";
import type { AgentDefinition } from "@/core/agents";
import type { AgentEvent, AgentFailure } from "@/core/agents/events";
import { NO_TOKENS, type Reported, sumUsage } from "@/core/agents/spending";
import { ClaimDetector, isClaim } from "@/core/claim";
import { LineChunker } from "../output/chunker";

/** A longer event is stored, but not understood. */
const MAX_EVENT_BYTES = 8 * 1024 * 1024;

interface Observation {
  /** Null: all of stdout is the final message. */
  finalMessage: string | null;
  promised: boolean;
  failure: AgentFailure | null;
}

/** Follows an agent's stdout in bounded memory. */
export interface Observer {
  push(piece: Buffer): void;
  /** "finished": it has given its result, and only has to exit. */
  phase(): "working" | "in_tool" | "finished";
  /** What it says that it has used so far. */
  readonly reported: Reported;
  /** `report` holds the events of the file that it left. */
  end(report?: AgentEvent[]): Observation;
}

export function observe({ parseLine, printsToolOutput }: AgentDefinition, prompt: string): Observer {
  return parseLine ? new EventObserver(parseLine) : observeText(prompt, printsToolOutput);
}

function observeText(prompt: string, printsToolOutput: boolean): Observer {
  const decoder = new StringDecoder();
  const claim = new ClaimDetector(prompt);
  return {
    push: (piece) => claim.push(decoder.write(piece)),
    phase: () => (claim.isClaim && !printsToolOutput ? "finished" : "working"),
    reported: { usage: null, costUsd: null },
    end() {
      claim.push(decoder.end());
      return { finalMessage: null, promised: printsToolOutput ? claim.isClosing : claim.isClaim, failure: null };
    },
  };
}

class EventObserver implements Observer {
  reported: Reported = { usage: null, costUsd: null };
  private readonly lines = new LineChunker(MAX_EVENT_BYTES);
  private readonly openTools = new Set<string>();
  private readonly openSubagents = new Set<string>();
  /** The top-level agent's latest message, unless it has called a tool since. */
  private message = "";
  /** Of the current turn. A background subagent's report starts another. */
  private result: string | null = null;
  private failure: AgentFailure | null = null;
  /** Why it is waiting to try again, which is its failure if it gets no further. */
  private retryCause: AgentFailure | null = null;

  constructor(private readonly parseLine: (line: string) => AgentEvent[]) {}

  push(piece: Buffer): void {
    this.read(this.lines.push(piece));
  }

  phase() {
    if ((this.result !== null || this.failure) && this.openSubagents.size === 0) return "finished";
    return this.openTools.size > 0 ? "in_tool" : "working";
  }

  end(report: AgentEvent[] = []): Observation {
    this.read(this.lines.end());
    for (const event of report) this.apply(event);
    const finalMessage = this.result ?? "";
    return { finalMessage, promised: isClaim(finalMessage), failure: this.failure ?? this.retryCause };
  }

  private read(chunks: Buffer[]): void {
    for (const line of chunks.flatMap((chunk) => chunk.toString().split("\n"))) {
      if (line) for (const event of this.parseLine(line)) this.apply(event);
    }
  }

  private goOn(message: string): void {
    this.message = message.slice(-MAX_EVENT_BYTES);
    this.result = null;
    this.failure = null;
    this.retryCause = null;
  }

  private apply(event: AgentEvent): void {
    switch (event.type) {
      case "start":
      case "turn":
        this.goOn("");
        break;
      case "thinking":
        if (event.parentId === null) this.goOn(this.message);
        break;
      case "text":
        if (event.parentId === null) this.goOn(event.isPiece ? this.message + event.text : event.text);
        break;
      case "tool_call":
        if (event.parentId === null) this.goOn("");
        this.openTools.add(event.id);
        break;
      case "tool_result":
        this.openTools.delete(event.id);
        break;
      case "subagent":
        this.applySubagent(event);
        break;
      case "usage":
        this.applyUsage(event);
        break;
      case "retry":
        this.failure = null;
        this.retryCause = event.cause ?? null;
        break;
      case "failure":
        this.result = null;
        // A failure may be told twice, and the first telling has more detail.
        this.failure ??= event.failure;
        break;
      case "result": {
        const result = event.text ?? this.message;
        this.goOn("");
        this.result = result;
        break;
      }
    }
  }

  private applySubagent({ id, state }: Extract<AgentEvent, { type: "subagent" }>): void {
    if (id === null) {
      this.openSubagents.clear();
      return;
    }
    // One that reports its start reports its tool calls too, and its silence between them is silence.
    this.openTools.delete(id);
    if (state === "started") this.openSubagents.add(id);
    else this.openSubagents.delete(id);
  }

  private applyUsage({ of, usage, costUsd }: Extract<AgentEvent, { type: "usage" }>): void {
    const before = of === "reply" ? this.reported : { usage: null, costUsd: null };
    this.reported = {
      usage: sumUsage([before.usage ?? NO_TOKENS, usage]),
      costUsd: costUsd === null ? before.costUsd : (before.costUsd ?? 0) + costUsd,
    };
  }
}
