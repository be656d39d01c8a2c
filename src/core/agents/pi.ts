import { readClientError } from "./api-errors";
import { readSavedKeys } from "./credentials";
import { defineAgent, type Environment, option } from "./definition";
import type { AgentEvent } from "./events";
import { asAmount, asFields, asList, asText, dig, type Fields, firstText } from "./json";
import { accessIn, keysOf } from "./providers";
import { usageBesideCache } from "./spending";
import { said, toolCall, toolResult } from "./tools";

const credentials = keysOf("anthropic", "openai", "google", "openrouter");

export const piAgent = defineAgent({
  name: "pi",
  label: "pi",
  isTried: true,
  start: ({ model, environment }) => ({
    arguments: ["-p", "--mode", "json", "--no-session", ...option("--model", model)],
    environment: { PI_OFFLINE: "1" },
    files: { ".pi/agent/models.json": modelsFor(environment) },
  }),
  credentials,
  login: {
    folder: ".pi/agent",
    folderVariable: "PI_CODING_AGENT_DIR",
    file: "auth.json",
    read: (saved) => readSavedKeys(saved, credentials),
  },
  reportsCost: true,
  readEvent,
});

function modelsFor(environment: Environment): string {
  const providers = accessIn(environment).map(({ provider, baseUrl }) => [
    provider,
    { baseUrl: provider === "google" ? `${baseUrl}/v1beta` : baseUrl },
  ]);
  return JSON.stringify({ providers: Object.fromEntries(providers) });
}

/** These repeat what `message_end` says, or say nothing. */
const REPEATS =
  /^(agent_(end|settled)|turn_(start|end)|message_(start|update)|tool_execution_update|auto_retry_end|entry_appended|compaction_(start|end))$/;

function readEvent(event: Fields): AgentEvent[] | null {
  switch (event.type) {
    case "session":
      return [{ type: "start", model: null }];
    case "agent_start":
      return [{ type: "turn" }];
    case "message_end":
      return dig(event, "message", "role") === "assistant" ? readMessage(asFields(event.message)) : [];
    case "tool_execution_start":
      return [toolCall({ id: event.toolCallId, name: event.toolName, input: event.args })];
    case "tool_execution_end":
      return [toolResult(event.toolCallId, dig(event, "result", "content"), event.isError === true)];
    case "auto_retry_start": {
      const message = `Retry ${asAmount(event.attempt)} of ${asAmount(event.maxAttempts)}`;
      return [{ type: "retry", message, cause: readClientError(asText(event.errorMessage)) }];
    }
    default:
      return REPEATS.test(asText(event.type)) ? [] : null;
  }
}

function readMessage({ content, usage, stopReason, errorMessage }: Fields): AgentEvent[] {
  const events = asList(content)
    .map(asFields)
    .flatMap(({ text, thinking }) => [...said(thinking, null, "thinking"), ...said(text)]);
  const costUsd = asAmount(dig(usage, "cost", "total"));
  events.push({ type: "usage", of: "reply", usage: usageBesideCache(asFields(usage)), costUsd });
  // It exits with 0 after an error too.
  if (stopReason === "error" || stopReason === "aborted") {
    events.push({ type: "failure", failure: readClientError(firstText(errorMessage, stopReason)) });
  } else if (stopReason === "stop") {
    events.push({ type: "result", text: null });
  }
  return events;
}
