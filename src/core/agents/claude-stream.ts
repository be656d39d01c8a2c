import { kindOfStatus } from "./api-errors";
import type { AgentEvent, AgentFailure } from "./events";
import { asAmount, asFields, asList, asText, dig, type Fields, firstText } from "./json";
import { sumUsage, usageBesideCache } from "./spending";
import { contentText, said, toolCall, toolResult } from "./tools";
import { readMessagesUsage } from "./wire-formats";

/** Claude Code's stream-json, which other agents copy. */
export function readClaudeEvent(event: Fields): AgentEvent[] | null {
  switch (event.type) {
    case "system":
      return readSystem(event);
    case "assistant":
    case "user":
      return readMessage(event);
    case "result":
      return [...readTotals(event), readResult(event)];
    case "rate_limit_event":
    case "stream_event":
    case "tool_progress":
      return [];
    default:
      return null;
  }
}

function readSystem(event: Fields): AgentEvent[] | null {
  const id = asText(event.tool_use_id);
  switch (event.subtype) {
    case "init":
      return [{ type: "start", model: asText(event.model) || null }];
    case "api_retry": {
      const cause = [asAmount(event.error_status), asText(event.error)].filter(Boolean).join(" ");
      return [
        { type: "retry", message: `Retry ${asAmount(event.attempt)} of ${asAmount(event.max_retries)}: ${cause}` },
      ];
    }
    case "task_started":
      // A shell command in the background is a task too, and may never end.
      if (event.task_type !== "local_agent") return [];
      return [{ type: "subagent", id, state: "started", description: asText(event.description) }];
    case "task_notification":
      return [{ type: "subagent", id, state: "ended", description: asText(event.summary) }];
    case "task_progress":
    case "task_updated":
    case "background_tasks_changed":
    case "status":
      return [];
    default:
      return null;
  }
}

function readMessage(event: Fields): AgentEvent[] {
  const parentId = asText(event.parent_tool_use_id) || null;
  const blocks = asList(dig(event, "message", "content")).map(asFields);
  if (event.is_api_error_message === true) {
    // The result repeats this error, but without the time at which a quota resets.
    const text = contentText(blocks);
    return parentId ? said(text, parentId) : [{ type: "failure", failure: readFailure(event, text) }];
  }
  return blocks.flatMap((block): AgentEvent[] => {
    const { id, name, input, type } = block;
    if (type === "tool_use") return [toolCall({ id, name, input, parentId, subagentTools: ["Agent", "Task"] })];
    if (type === "tool_result")
      return [toolResult(block.tool_use_id, block.content, block.is_error === true, parentId)];
    return event.type === "assistant" && (type === "text" || type === "thinking")
      ? said(block[type], parentId, type)
      : [];
  });
}

/** Unlike `usage`, `modelUsage` covers every turn and every subagent. The dollars count with either, or with none. */
function readTotals({ modelUsage, usage, total_cost_usd }: Fields): AgentEvent[] {
  const costUsd = asAmount(total_cost_usd);
  if (!modelUsage)
    return costUsd === null ? [] : [{ type: "usage", of: "total", usage: readMessagesUsage(usage), costUsd }];
  const usages = Object.values(asFields(modelUsage))
    .map(asFields)
    .map((model) =>
      usageBesideCache({
        input: model.inputTokens,
        cacheRead: model.cacheReadInputTokens,
        cacheWrite: model.cacheCreationInputTokens,
        output: model.outputTokens,
      }),
    );
  return [{ type: "usage", of: "total", usage: sumUsage(usages), costUsd }];
}

function readResult(event: Fields): AgentEvent {
  // An API error has the subtype "success" too.
  if (event.is_error !== true) return { type: "result", text: asText(event.result) };
  const message = firstText(event.result, asList(event.errors).map(asText).join("\n"), event.error, event.subtype);
  return { type: "failure", failure: readFailure(event, message) };
}

function readFailure(event: Fields, message: string): AgentFailure {
  const seconds = asAmount(dig(event, "api_error_params", "rate_limit_info", "resetsAt"));
  return { kind: failureKind(event), message, resetsAt: seconds === null ? null : seconds * 1000 };
}

function failureKind(event: Fields): AgentFailure["kind"] {
  const status = asAmount(event.api_error_status);
  if (event.subtype === "error_max_budget_usd") return "budget";
  if (event.api_error === "usage_limit_reached" || event.error === "billing_error") return "quota";
  if (event.error === "authentication_failed") return "login";
  if (event.terminal_reason === "prompt_too_long") return "context";
  // An API error without a status never reached the provider.
  return status === null && event.terminal_reason === "api_error" ? "outage" : kindOfStatus(status);
}
