import { z } from "zod";

export const tokenUsageSchema = z.object({
  fresh: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
  output: z.number(),
});
export type TokenUsage = z.infer<typeof tokenUsageSchema>;

/** Always taken from structured errors, the agent's or its provider's, never from prose or a tool's output. */
export const agentFailureSchema = z.object({
  /** "quota" is a plan's limit or an empty account. "budget": it spent the job's `budgetUsd`, and was ended for that. */
  kind: z.enum(["login", "rate_limit", "quota", "outage", "context", "budget", "other"]),
  message: z.string(),
  /** Epoch milliseconds, where the provider states it. */
  resetsAt: z.number().nullable(),
});
export type AgentFailure = z.infer<typeof agentFailureSchema>;

/** What every agent's output is read into. `parentId` is the tool call that started the subagent, else null. */
export type AgentEvent =
  | { type: "start"; model: string | null }
  /** It has asked the model again, so an earlier result was not its last word. */
  | { type: "turn" }
  /** `isPiece`: it goes on from the piece before it, if that was the last event. */
  | { type: "text" | "thinking"; text: string; parentId: string | null; isPiece?: true }
  | {
      type: "tool_call";
      id: string;
      name: string;
      /** One line, such as the command or the file. */
      summary: string;
      input: unknown;
      /** Present when the tool writes a file. */
      edits?: { path: string; before: string; after: string }[];
      startsSubagent: boolean;
      parentId: string | null;
    }
  | { type: "tool_result"; id: string; output: string; isError: boolean; parentId: string | null }
  /** An id of null means every subagent. */
  | { type: "subagent"; id: string | null; state: "started" | "ended"; description: string }
  | { type: "retry"; message: string; cause?: AgentFailure }
  /** A "total" replaces all before it, and a "reply" adds to them. */
  | { type: "usage"; of: "total" | "reply"; usage: TokenUsage; costUsd: number | null }
  | { type: "failure"; failure: AgentFailure }
  /** A text of null means the agent's last message. */
  | { type: "result"; text: string | null }
  /** A line that is not JSON, or an event that is not known. */
  | { type: "plain" | "unknown"; text: string };
