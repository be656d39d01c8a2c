import { defineAgent, option } from "./definition";
import type { AgentEvent } from "./events";
import { asFields, asText, dig, type Fields, firstText } from "./json";
import { usageIncludingCache } from "./spending";
import { toolCall, toolResult } from "./tools";

const SETTINGS = {
  security: { auth: { selectedType: "gemini-api-key" } },
  // Left alone it tries ten times, over three minutes.
  general: { maxAttempts: 3, enableAutoUpdate: false },
  privacy: { usageStatisticsEnabled: false },
};
const STATUSES = [400, 401, 402, 403, 408, 413, 429, 500, 502, 503, 504, 529];
const NOT_SIGNED_IN = 41;

export const geminiAgent = defineAgent({
  name: "gemini",
  label: "Gemini CLI",
  isTried: true,
  start: ({ model }) => ({
    arguments: ["--output-format", "stream-json", "--approval-mode", "yolo", "--skip-trust", ...option("-m", model)],
    files: { ".gemini/settings.json": JSON.stringify(SETTINGS) },
  }),
  credentials: [{ kind: "api_key", variable: "GEMINI_API_KEY" }],
  needlessHosts: ["play.googleapis.com"],
  // Its error event has no status, but it exits with the status's last byte.
  statusOfExit: (code) => (code === NOT_SIGNED_IN ? 401 : (STATUSES.find((status) => status % 256 === code) ?? null)),
  readEvent,
});

function readEvent(event: Fields): AgentEvent[] | null {
  switch (event.type) {
    case "init":
      return [{ type: "start", model: asText(event.model) || null }];
    case "message":
      if (event.role !== "assistant") return [];
      return [{ type: "text", text: asText(event.content), parentId: null, isPiece: true }];
    case "tool_use": {
      const { tool_id, tool_name, parameters } = event;
      return [toolCall({ id: tool_id, name: tool_name, input: parameters, subagentTools: ["invoke_agent"] })];
    }
    case "tool_result":
      return [toolResult(event.tool_id, event.output ?? dig(event, "error", "message"), event.status === "error")];
    case "error":
      return [{ type: "plain", text: asText(event.message) }];
    case "result": {
      const { input_tokens, cached, output_tokens } = asFields(event.stats);
      const usage = usageIncludingCache({ input: input_tokens, cacheRead: cached, output: output_tokens });
      const message = firstText(dig(event, "error", "message"), event.status);
      return [
        { type: "usage", of: "total", usage, costUsd: null },
        event.status === "success"
          ? { type: "result", text: null }
          : { type: "failure", failure: { kind: "other", message, resetsAt: null } },
      ];
    }
    default:
      return null;
  }
}
