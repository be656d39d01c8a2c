import { readClaudeEvent } from "./claude-stream";
import { defineAgent, option } from "./definition";
import { dig } from "./json";
import { readMessagesUsage } from "./wire-formats";

export const ampAgent = defineAgent({
  name: "amp",
  label: "Amp",
  start: ({ model }) => ({
    // It picks its own models, by mode.
    arguments: ["--execute", "--stream-json", ...option("--mode", model)],
    environment: { AMP_SKIP_UPDATE_CHECK: "1" },
    files: { ".config/amp/settings.json": JSON.stringify({ "amp.dangerouslyAllowAll": true }) },
  }),
  credentials: [{ kind: "api_key", variable: "AMP_API_KEY", hosts: ["ampcode.com", "*.ampcode.com"] }],
  readEvent(event) {
    const events = readClaudeEvent(event);
    // Unlike Claude Code it sends each reply once, and no totals.
    const usage = event.type === "assistant" && dig(event, "message", "usage");
    if (!events || !usage) return events;
    return [...events, { type: "usage", of: "reply", usage: readMessagesUsage(usage), costUsd: null }];
  },
});
