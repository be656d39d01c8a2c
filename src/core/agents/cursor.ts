import { readClaudeEvent } from "./claude-stream";
import { defineAgent, option } from "./definition";
import type { AgentEvent } from "./events";
import { asFields, asText, dig, type Fields, firstText } from "./json";
import { usageBesideCache } from "./spending";
import { toolCall, toolResult } from "./tools";

export const cursorAgent = defineAgent({
  name: "cursor",
  label: "Cursor CLI",
  program: "cursor-agent",
  start: ({ model }) => ({
    arguments: ["-p", "--output-format", "stream-json", "--force", ...option("--model", model)],
  }),
  credentials: [{ kind: "subscription", variable: "CURSOR_API_KEY", hosts: ["*.cursor.sh", "api.cursor.com"] }],
  readEvent,
});

function readEvent(event: Fields): AgentEvent[] | null {
  if (event.type === "tool_call") return readTool(event);
  if (event.type === "thinking") {
    return event.text ? [{ type: "thinking", text: asText(event.text), parentId: null, isPiece: true }] : [];
  }
  if (event.type !== "result" || event.is_error === true) return readClaudeEvent(event);
  const { inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens } = asFields(event.usage);
  const cache = { cacheRead: cacheReadTokens, cacheWrite: cacheWriteTokens };
  const usage = usageBesideCache({ input: inputTokens, ...cache, output: outputTokens });
  // Its result is every message run together, in which an early marker would count.
  const result: AgentEvent = { type: "result", text: null };
  return event.usage ? [{ type: "usage", of: "total", usage, costUsd: null }, result] : [result];
}

function readTool({ subtype, call_id, tool_call }: Fields): AgentEvent[] | null {
  const [key, call] = Object.entries(asFields(tool_call)).find(([name]) => name.endsWith("ToolCall")) ?? [];
  if (!key) return null;
  const name = key.replace(/ToolCall$/, "");
  if (subtype === "started")
    return [toolCall({ id: call_id, name, input: dig(call, "args"), subagentTools: ["task"] })];
  const { success, ...otherwise } = asFields(dig(call, "result"));
  const output = firstText(dig(success, "stdout"), dig(success, "content")) || JSON.stringify(success ?? otherwise);
  return [toolResult(call_id, output, !success)];
}
