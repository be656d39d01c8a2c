import { kindOfStatus, readClientError } from "./api-errors";
import { codexLogin } from "./codex-login";
import { defineAgent, type Environment, option } from "./definition";
import type { AgentEvent, AgentFailure } from "./events";
import { asFields, asList, asText, dig, type Fields } from "./json";
import { accessIn } from "./providers";
import { usageIncludingCache } from "./spending";
import { said, toolCall, toolResult } from "./tools";

export const codexAgent = defineAgent({
  name: "codex",
  label: "Codex",
  isTried: true,
  start: ({ model, environment }) => ({
    arguments: ["exec", "--json", "--dangerously-bypass-approvals-and-sandbox", ...option("-m", model)],
    files: { ".codex/config.toml": configFor(environment) },
  }),
  credentials: [
    { kind: "api_key", variable: "OPENAI_API_KEY" },
    { kind: "api_key", variable: "CODEX_API_KEY" },
    { kind: "subscription", variable: "CHATGPT_ACCESS_TOKEN" },
  ],
  signInHelp:
    "Give the run an API key (--env OPENAI_API_KEY). For a ChatGPT plan, run `codex login` on the worker, " +
    "and then `ralph-fleet agent share-login codex`.",
  login: codexLogin,
  needlessHosts: ["chatgpt.com", "ab.chatgpt.com"],
  readEvent,
});

/** Only a provider of its own takes a base URL and a cap on retries, and uses no WebSocket. */
function configFor(environment: Environment): string {
  const access = accessIn(environment).find(({ provider }) => provider === "openai" || provider === "chatgpt");
  return `model_provider = "ralph-fleet"

[model_providers.ralph-fleet]
name = "Ralph Fleet"
base_url = ${JSON.stringify(access?.baseUrl ?? "")}
env_key = "${access?.keyVariable}"
env_http_headers = { chatgpt-account-id = "CHATGPT_ACCOUNT_ID" }
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 3

[analytics]
enabled = false

[features]
plugins = false
`;
}

function readEvent(event: Fields): AgentEvent[] | null {
  const item = asFields(event.item);
  switch (event.type) {
    case "thread.started":
      return [{ type: "start", model: null }];
    case "item.started":
      return item.tool === "spawn_agent" ? [] : readCall(item);
    case "item.completed":
      return readItem(item);
    case "error":
      // Only turn.failed is fatal.
      return [{ type: "retry", message: asText(event.message), cause: readFailure(asText(event.message)) }];
    case "turn.failed":
      return [{ type: "failure", failure: readFailure(asText(dig(event, "error", "message"))) }];
    case "turn.completed": {
      const { input_tokens, cached_input_tokens, cache_write_input_tokens, output_tokens } = asFields(event.usage);
      const cache = { cacheRead: cached_input_tokens, cacheWrite: cache_write_input_tokens };
      const usage = usageIncludingCache({ input: input_tokens, ...cache, output: output_tokens });
      return [
        { type: "usage", of: "total", usage, costUsd: null },
        { type: "subagent", id: null, state: "ended", description: "" },
        { type: "result", text: null },
      ];
    }
    case "turn.started":
    case "item.updated":
      return [];
    default:
      return null;
  }
}

function readCall({ id, type, status: _, ...item }: Fields): AgentEvent[] | null {
  switch (type) {
    case "command_execution":
      return [toolCall({ id, name: "shell", input: { command: item.command } })];
    case "file_change": {
      const paths = asList(item.changes).map((change) => asText(dig(change, "path")));
      return [toolCall({ id, name: "patch", input: { path: paths.join(", "), changes: item.changes } })];
    }
    case "mcp_tool_call":
      return [toolCall({ id, name: `${asText(item.server)}.${asText(item.tool)}`, input: item.arguments })];
    case "collab_tool_call":
    case "web_search":
      return [toolCall({ id, name: item.tool ?? type, input: item })];
    default:
      return type === "todo_list" ? [] : null;
  }
}

function readItem(item: Fields): AgentEvent[] | null {
  if (item.type === "agent_message") return said(item.text);
  if (item.type === "reasoning") return said(item.text, null, "thinking");
  if (item.type === "error") return [{ type: "plain", text: asText(item.message) }];
  if (item.tool === "spawn_agent") return readSpawn(item);
  if (!readCall(item)?.length) return null;
  const output = item.aggregated_output ?? dig(item, "result", "content") ?? dig(item, "error", "message");
  return [...readStates(item), toolResult(item.id, output, item.status === "failed" || item.status === "declined")];
}

/** A subagent goes by its thread, which is all that later events name. */
function readSpawn({ id: callId, tool, prompt, receiver_thread_ids }: Fields): AgentEvent[] {
  const id = asText(asList(receiver_thread_ids)[0]);
  const input = { prompt: asText(prompt) || "Subagent" };
  return [
    toolCall({ id: id || callId, name: tool, input, subagentTools: ["spawn_agent"] }),
    id ? { type: "subagent", id, state: "started", description: input.prompt } : toolResult(callId, "", true),
  ];
}

function readStates({ agents_states }: Fields): AgentEvent[] {
  return Object.entries(asFields(agents_states)).flatMap(([id, state]): AgentEvent[] => {
    const { status, message } = asFields(state);
    if (status === "pending_init" || status === "running") return [];
    const ended: AgentEvent = { type: "subagent", id, state: "ended", description: asText(status) };
    return [...said(message, id), toolResult(id, message, status === "errored"), ended];
  });
}

/** Its error events hold no status or code, only a sentence of Codex's own for each kind. */
const SENTENCES: [AgentFailure["kind"], RegExp][] = [
  ["quota", /^(You.ve hit your usage limit|Quota exceeded)/],
  ["context", /^Codex ran out of room in the model.s context window/],
  ["outage", /^(We.re currently experiencing high demand|stream disconnected|Selected model is at capacity)/],
];

function readFailure(message: string): AgentFailure {
  const cause = message.replace(/^Reconnecting\.\.\. \d+\/\d+ \(/, "");
  const status = /^(?:unexpected status|exceeded retry limit, last status:) (\d{3})/.exec(cause)?.[1];
  const known = status ? kindOfStatus(Number(status)) : SENTENCES.find(([, pattern]) => pattern.test(cause))?.[0];
  return { kind: known ?? readClientError(cause).kind, message, resetsAt: null };
}
