import type { AgentDefinition } from "./definition";
import type { AgentEvent, AgentFailure } from "./events";
import { asAmount, asFields, asList, asText, type Fields, parseFields } from "./json";

export const claudeAgent: AgentDefinition = {
  name: "claude",
  label: "Claude Code",
  program: "claude",
  arguments: ({ model, budgetUsd }) => [
    ...["-p", "--output-format", "stream-json", "--verbose", "--dangerously-skip-permissions"],
    ...(budgetUsd === null ? [] : ["--max-budget-usd", String(Math.max(budgetUsd, 0.0001))]),
    ...(model ? ["--model", model] : []),
  ],
  // Left alone it retries for three minutes, even a refused key.
  environment: { CLAUDE_CODE_MAX_RETRIES: "3", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
  credentials: [
    { kind: "api_key", variable: "ANTHROPIC_API_KEY" },
    { kind: "subscription", variable: "CLAUDE_CODE_OAUTH_TOKEN" },
  ],
  hosts: [],
  reportsCost: true,
  credentialVariables: [
    "ANTHROPIC_API_KEY",
    "CLAUDE_CODE_OAUTH_TOKEN",
    "ANTHROPIC_AUTH_TOKEN",
    "ANTHROPIC_FOUNDRY_API_KEY",
    "AWS_BEARER_TOKEN_BEDROCK",
  ],
  providerVariables: ["CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"],
  signInHelp:
    "Give the run an API key (--env ANTHROPIC_API_KEY) or a token from `claude setup-token` " +
    "(--env CLAUDE_CODE_OAUTH_TOKEN), or add either to the project's secrets.",
  login: {
    folder: ".claude",
    folderVariable: "CLAUDE_CONFIG_DIR",
    file: ".credentials.json",
    variable: "CLAUDE_CODE_OAUTH_TOKEN",
    read(text) {
      const login = asFields(parseFields(text)?.claudeAiOauth);
      const token = asText(login.accessToken);
      return token ? { token, expiresAt: asAmount(login.expiresAt) } : null;
    },
  },
  parseLine(line) {
    const event = parseFields(line);
    if (!event) return [{ type: "plain", text: line }];
    return readEvent(event) ?? [{ type: "unknown", text: line }];
  },
};

function readEvent(event: Fields): AgentEvent[] | null {
  switch (event.type) {
    case "system":
      return readSystem(event);
    case "assistant":
    case "user":
      return readMessage(event);
    case "result":
      return readResult(event);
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
  const blocks = asList(asFields(event.message).content).map(asFields);
  if (event.is_api_error_message === true) {
    // The result repeats this error, but without the time at which a quota resets.
    const text = contentText(blocks);
    return [parentId ? { type: "text", text, parentId } : { type: "failure", failure: readFailure(event, text) }];
  }
  return blocks.flatMap((block): AgentEvent[] => {
    if (block.type === "tool_use") return [readToolCall(block, parentId)];
    if (block.type === "tool_result") {
      const output = contentText(block.content);
      return [
        { type: "tool_result", id: asText(block.tool_use_id), output, isError: block.is_error === true, parentId },
      ];
    }
    if (event.type !== "assistant" || (block.type !== "text" && block.type !== "thinking")) return [];
    return [{ type: block.type, text: asText(block[block.type]), parentId }];
  });
}

function contentText(content: unknown): string {
  if (typeof content === "string") return content;
  const blocks = asList(content).map(asFields);
  return blocks.map((block) => asText(block.text) || `[${asText(block.type)}]`).join("\n");
}

const SUMMARY_FIELDS = ["command", "file_path", "notebook_path", "pattern", "url", "query", "description", "skill"];

function readToolCall(block: Fields, parentId: string | null): AgentEvent {
  const name = asText(block.name);
  const input = asFields(block.input);
  const summary = SUMMARY_FIELDS.map((field) => asText(input[field])).find(Boolean) ?? "";
  const changes = name === "Write" || name === "Edit" ? [input] : name === "MultiEdit" ? asList(input.edits) : [];
  const edits = changes.map(asFields).map((change) => ({
    path: asText(input.file_path),
    before: asText(change.old_string),
    after: asText(change.new_string ?? change.content),
  }));
  return {
    type: "tool_call",
    id: asText(block.id),
    name,
    summary: summary.slice(0, 300).replace(/\s+/g, " ").trim(),
    input: block.input,
    ...(edits.length > 0 && { edits }),
    startsSubagent: name === "Agent" || name === "Task",
    parentId,
  };
}

function readResult(event: Fields): AgentEvent[] {
  // Unlike `usage`, `modelUsage` covers every turn and every subagent.
  const models = Object.values(asFields(event.modelUsage)).map(asFields);
  const total = (field: string) => models.reduce((sum, model) => sum + (asAmount(model[field]) ?? 0), 0);
  const usage = {
    fresh: total("inputTokens"),
    cacheRead: total("cacheReadInputTokens"),
    cacheWrite: total("cacheCreationInputTokens"),
    output: total("outputTokens"),
  };
  const totals: AgentEvent = { type: "usage", usage, costUsd: asAmount(event.total_cost_usd) };
  const text = asText(event.result);
  // An API error has the subtype "success" too.
  if (event.is_error !== true) return [totals, { type: "result", text }];
  const message = text || asList(event.errors).map(asText).join("\n") || asText(event.subtype);
  return [totals, { type: "failure", failure: readFailure(event, message) }];
}

function readFailure(event: Fields, message: string): AgentFailure {
  const seconds = asAmount(asFields(asFields(event.api_error_params).rate_limit_info).resetsAt);
  return { kind: failureKind(event), message, resetsAt: seconds === null ? null : seconds * 1000 };
}

function failureKind(event: Fields): AgentFailure["kind"] {
  const status = asAmount(event.api_error_status);
  if (event.subtype === "error_max_budget_usd") return "budget";
  if (event.api_error === "usage_limit_reached" || event.error === "billing_error" || status === 402) return "quota";
  if (event.error === "authentication_failed" || status === 401 || status === 403) return "login";
  if (event.terminal_reason === "prompt_too_long" || status === 413) return "context";
  if (status === 429) return "rate_limit";
  if (status !== null) return status >= 500 || status === 408 ? "outage" : "other";
  // An API error without a status never reached the provider.
  return event.terminal_reason === "api_error" ? "outage" : "other";
}
