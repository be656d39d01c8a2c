import { readClientError } from "./api-errors";
import { splitModel } from "./credentials";
import { defineAgent, option, type Start, type StartOptions } from "./definition";
import type { AgentEvent } from "./events";
import { asText, dig, type Fields } from "./json";
import { accessIn, keysOf } from "./providers";
import { said, toolCall, toolResult } from "./tools";
import { readMessagesUsage } from "./wire-formats";

const ARGUMENTS = ["exec", "--output-format", "stream-json", "--skip-permissions-unsafe"];

export const droidAgent = defineAgent({
  name: "droid",
  label: "Factory Droid",
  isTried: true,
  start,
  credentials: [
    ...keysOf("anthropic", "openai"),
    { kind: "api_key", variable: "FACTORY_API_KEY", hosts: ["api.factory.ai"] },
  ],
  signInHelp:
    "Give the run Factory's key (--env FACTORY_API_KEY), " +
    "or a provider's key and its model (--env ANTHROPIC_API_KEY --model anthropic/MODEL).",
  needlessHosts: ["api.factory.ai", "telemetry.factory.ai"],
  readEvent,
});

function start({ model, environment }: StartOptions): Start {
  const { provider, name } = splitModel(model);
  const access = accessIn(environment).find((each) => each.provider === provider);
  const defaults = { FACTORY_DROID_AUTO_UPDATE_ENABLED: "false" };
  if (!access) return { arguments: [...ARGUMENTS, ...option("-m", model)], environment: defaults };
  const apiKey = environment[access.keyVariable];
  const own = { model: name, displayName: "own", provider, baseUrl: access.baseUrl, apiKey };
  return {
    arguments: [...ARGUMENTS, "-m", "custom:own-0"],
    // Without its own service it would go on trying to reach that for five seconds after its last reply.
    environment: { ...defaults, ...(!environment.FACTORY_API_KEY && { FACTORY_AIRGAP_ENABLED: "true" }) },
    files: { ".factory/settings.json": JSON.stringify({ customModels: [own] }) },
  };
}

function readEvent(event: Fields): AgentEvent[] | null {
  switch (event.type) {
    case "system":
      return event.subtype === "init" ? [{ type: "start", model: asText(event.model) || null }] : null;
    case "message":
      return event.role === "assistant" ? said(event.text) : [];
    case "reasoning":
      return said(event.text, null, "thinking");
    case "tool_call":
      return [toolCall({ id: event.id, name: event.toolName, input: event.parameters, subagentTools: ["Task"] })];
    case "tool_result":
      return [toolResult(event.id, event.value ?? dig(event, "error", "message"), event.isError === true)];
    case "completion":
      return [
        { type: "usage", of: "total", usage: readMessagesUsage(event.usage), costUsd: null },
        { type: "result", text: asText(event.finalText) },
      ];
    case "error": {
      const message = asText(event.message);
      // Any other source may only repeat the model's last words.
      const isCause = event.source === "agent_loop";
      return [
        { type: "failure", failure: isCause ? readClientError(message) : { kind: "other", message, resetsAt: null } },
      ];
    }
    default:
      return null;
  }
}
