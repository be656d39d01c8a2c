import type { AgentEvent } from "@/core/agents/events";

/** An event that bears on the subagent tree, cut down to what the tree shows. */
export interface SubagentMark {
  /** "returned" and "failed" are the results of any tool call: which calls were subagents may lie before `fromLine`. */
  kind: "called" | "started" | "ended" | "returned" | "failed" | "message" | "tool";
  /** Empty for a message, and for the end of every subagent. */
  id: string;
  parentId: string | null;
  text: string;
  line: number;
  at: number;
}

export function toMark(event: AgentEvent): Omit<SubagentMark, "line" | "at"> | null {
  switch (event.type) {
    case "subagent":
      return { kind: event.state, id: event.id ?? "", parentId: null, text: event.description };
    case "tool_result":
      return { kind: event.isError ? "failed" : "returned", id: event.id, parentId: event.parentId, text: "" };
    case "tool_call": {
      const { id, parentId, name, summary } = event;
      if (event.startsSubagent) return { kind: "called", id, parentId, text: summary };
      return parentId === null ? null : { kind: "tool", id, parentId, text: `${name} ${summary}` };
    }
    case "text":
      return event.parentId === null ? null : { kind: "message", id: "", parentId: event.parentId, text: event.text };
    default:
      return null;
  }
}
