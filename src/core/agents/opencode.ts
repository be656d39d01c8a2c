import { readApiError } from "./api-errors";
import { readSavedKeys } from "./credentials";
import { type CredentialSlot, defineAgent, type Environment, option } from "./definition";
import type { AgentEvent, AgentFailure } from "./events";
import { asAmount, asCount, asFields, asText, dig, type Fields, firstText, parseJson } from "./json";
import { accessIn, keysOf } from "./providers";
import { usageBesideCache } from "./spending";
import { said, toolCall, toolResult } from "./tools";

const credentials: CredentialSlot[] = [
  ...keysOf("anthropic", "openai", "google", "openrouter"),
  { kind: "api_key", variable: "OPENCODE_API_KEY", provider: "opencode", hosts: ["opencode.ai"] },
];
/** Its clients expect the API's version in the base URL. */
const VERSIONS: Record<string, string> = { anthropic: "/v1", google: "/v1beta" };

export const opencodeAgent = defineAgent({
  name: "opencode",
  label: "OpenCode",
  isTried: true,
  start: ({ model, environment }) => ({
    // Without a title it pays a model for one, and leaves that out of its totals.
    arguments: ["run", "--format", "json", "--auto", "--title", "Ralph Fleet", ...option("-m", model)],
    environment: { OPENCODE_DISABLE_AUTOUPDATE: "1" },
    files: { ".config/opencode/opencode.json": configFor(environment) },
  }),
  credentials,
  login: { folder: ".local/share/opencode", file: "auth.json", read: (saved) => readSavedKeys(saved, credentials) },
  needlessHosts: ["models.opencode.ai"],
  reportsCost: true,
  reportsToolsLate: true,
  readEvent,
});

function configFor(environment: Environment): string {
  const providers = accessIn(environment).map(({ provider, baseUrl, keyVariable }) => [
    provider,
    { options: { baseURL: baseUrl + (VERSIONS[provider] ?? ""), apiKey: `{env:${keyVariable}}` } },
  ]);
  return JSON.stringify({ provider: Object.fromEntries(providers) });
}

function readEvent(event: Fields): AgentEvent[] | null {
  const part = asFields(event.part);
  switch (event.type) {
    case "step_start":
      return [{ type: "turn" }];
    case "text":
      return said(part.text);
    case "reasoning":
      return said(part.text, null, "thinking");
    case "tool_use": {
      const { input, output, error, status, metadata } = asFields(part.state);
      const hasFailed = status === "error" || asCount(dig(metadata, "exit")) > 0;
      return [
        toolCall({ id: part.callID, name: part.tool, input, subagentTools: ["task"] }),
        toolResult(part.callID, output ?? error, hasFailed),
      ];
    }
    case "step_finish": {
      const { input, output, reasoning, cache } = asFields(part.tokens);
      const cached = { cacheRead: dig(cache, "read"), cacheWrite: dig(cache, "write") };
      const usage = usageBesideCache({ input, ...cached, output: asCount(output) + asCount(reasoning) });
      const spent: AgentEvent = { type: "usage", of: "reply", usage, costUsd: asAmount(part.cost) };
      return part.reason === "stop" ? [spent, { type: "result", text: null }] : [spent];
    }
    case "error":
      return [{ type: "failure", failure: readFailure(asFields(event.error), asAmount(event.timestamp)) }];
    default:
      return null;
  }
}

function readFailure({ name, data }: Fields, at: number | null): AgentFailure {
  const { statusCode, responseBody, responseHeaders, message, isRetryable } = asFields(data);
  const status = asAmount(statusCode);
  const body = parseJson(asText(responseBody)) ?? firstText(message, name);
  const failure = readApiError({ status, body, headers: asFields(responseHeaders), at });
  if (name === "ProviderAuthError") return { ...failure, kind: "login" };
  if (name === "ContextOverflowError") return { ...failure, kind: "context" };
  return failure.kind === "other" && status === null && isRetryable === true ? { ...failure, kind: "outage" } : failure;
}
