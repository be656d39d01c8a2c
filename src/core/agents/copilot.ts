import { readApiError } from "./api-errors";
import { splitModel } from "./credentials";
import { defineAgent, type Environment, option, type Start, type StartOptions } from "./definition";
import type { AgentEvent, AgentFailure } from "./events";
import { asAmount, asCount, asFields, asText, dig, type Fields, firstText, parseJson } from "./json";
import { accessIn, keysOf } from "./providers";
import { sumUsage, usageIncludingCache } from "./spending";
import { said, toolCall, toolResult } from "./tools";

const USAGE_FILE = "copilot-usage.json";
const PLANS = ["", "individual.", "business.", "enterprise."];

export const copilotAgent = defineAgent({
  name: "copilot",
  label: "GitHub Copilot CLI",
  isTried: true,
  start,
  credentials: [
    { kind: "api_key", variable: "COPILOT_PROVIDER_API_KEY" },
    {
      kind: "subscription",
      variable: "COPILOT_GITHUB_TOKEN",
      hosts: ["api.github.com", ...PLANS.map((plan) => `api.${plan}githubcopilot.com`)],
    },
    ...keysOf("anthropic", "openai"),
  ],
  signInHelp:
    'Give the run a GitHub token with the "Copilot Requests" permission (--env COPILOT_GITHUB_TOKEN), ' +
    "or a provider's key and its model (--env ANTHROPIC_API_KEY --model anthropic/MODEL).",
  needlessHosts: PLANS.map((plan) => `telemetry.${plan}githubcopilot.com`),
  report: { file: USAGE_FILE, read: readUsage },
  readEvent,
});

function start({ model, environment }: StartOptions): Start {
  const { provider, name } = splitModel(model);
  const access = accessIn(environment).find((each) => each.provider === provider);
  const ownKey: Environment = access
    ? {
        COPILOT_PROVIDER_TYPE: access.provider,
        COPILOT_PROVIDER_BASE_URL: access.baseUrl,
        COPILOT_PROVIDER_API_KEY: environment[access.keyVariable] ?? "",
      }
    : {};
  return {
    arguments: [
      ...["--output-format", "json", "--allow-all", "--no-ask-user", "--no-auto-update"],
      ...["--usage-output-file", `${environment.HOME}/${USAGE_FILE}`, ...option("--model", access ? name : model)],
    ],
    environment: { ...ownKey, ...((access || environment.COPILOT_PROVIDER_BASE_URL) && { COPILOT_OFFLINE: "true" }) },
  };
}

function readUsage({ modelMetrics }: Fields): AgentEvent[] {
  const usages = Object.values(asFields(modelMetrics)).map((model) => {
    const { inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens } = asFields(dig(model, "usage"));
    const cache = { cacheRead: cacheReadTokens, cacheWrite: cacheWriteTokens };
    return usageIncludingCache({ input: inputTokens, ...cache, output: outputTokens });
  });
  return usages.length > 0 ? [{ type: "usage", of: "total", usage: sumUsage(usages), costUsd: null }] : [];
}

const BOOKKEEPING = new Set([
  ...["user.message", "subagent.configured", "tool.shell_output", "tool.execution_partial_result"],
  ...["skills_loaded", "mcp_servers_loaded", "tools_updated", "background_tasks_changed", "info"].map(
    (name) => `session.${name}`,
  ),
  ...[
    "turn_start",
    "turn_end",
    "turn_retry",
    "idle",
    "message_start",
    "message_delta",
    "reasoning_delta",
    "tool_call_delta",
  ].map((name) => `assistant.${name}`),
  ...["call_start", "call_finished", "call_final_result"].map((name) => `model.${name}`),
]);
const ERROR_TYPES: Record<string, AgentFailure["kind"]> = {
  authentication: "login",
  authorization: "login",
  quota: "quota",
  rate_limit: "rate_limit",
  context_limit: "context",
};

function readEvent(event: Fields): AgentEvent[] | null {
  const data = asFields(event.data);
  const parentId = firstText(data.parentToolCallId, event.agentId) || null;
  const id = asText(data.toolCallId);
  switch (event.type) {
    case "assistant.message":
      return said(data.content, parentId);
    case "assistant.reasoning":
      return said(data.content, parentId, "thinking");
    case "tool.execution_start":
      return [toolCall({ id, name: data.toolName, input: data.arguments, parentId, subagentTools: ["task"] })];
    case "tool.execution_complete": {
      const hasFailed = data.success === false || asCount(dig(data, "shellExecution", "exitCode")) > 0;
      return [toolResult(id, dig(data, "result", "content") ?? dig(data, "error", "message"), hasFailed, parentId)];
    }
    case "subagent.started":
      return [{ type: "subagent", id, state: "started", description: asText(data.agentDescription) }];
    case "subagent.completed":
    case "subagent.failed":
      return [{ type: "subagent", id, state: "ended", description: asText(data.agentDisplayName) }];
    case "model.call_failure":
      return [{ type: "retry", message: `The model call failed: ${readFailure(data).message}` }];
    case "session.error":
      return parentId ? said(data.message, parentId) : [{ type: "failure", failure: readFailure(data) }];
    case "result":
      return event.exitCode === 0 ? [{ type: "result", text: null }] : [];
    default:
      return BOOKKEEPING.has(asText(event.type)) ? [] : null;
  }
}

function readFailure({ statusCode, errorType, message, errorMessage }: Fields): AgentFailure {
  const text = firstText(message, errorMessage);
  const failure = readApiError({ status: asAmount(statusCode), body: parseJson(text) ?? text });
  const kind = Object.entries(ERROR_TYPES).find(([type]) => type === errorType)?.[1] ?? failure.kind;
  return { ...failure, kind, message: asText(message) || failure.message };
}
