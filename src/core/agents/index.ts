import { claudeAgent } from "./claude";
import { commandAgent } from "./command";
import type { AgentDefinition } from "./definition";
import type { AgentEvent } from "./events";

export type { AgentDefinition };

/** In order of preference. */
export const AGENTS: readonly AgentDefinition[] = [claudeAgent, commandAgent];

export function findAgent(name: string): AgentDefinition | undefined {
  return AGENTS.find((agent) => agent.name === name);
}

export function parseAgentLine(agentName: string, line: string): AgentEvent[] {
  return findAgent(agentName)?.parseLine?.(line) ?? [{ type: "plain", text: line }];
}

const MODEL_CREDENTIALS = new Set([
  ...AGENTS.flatMap((agent) => agent.credentialVariables),
  // What a custom command is likely to wrap.
  ...["OPENAI_API_KEY", "CODEX_API_KEY", "GEMINI_API_KEY", "OPENROUTER_API_KEY", "COPILOT_PROVIDER_API_KEY"],
  ...["FACTORY_API_KEY", "CURSOR_API_KEY", "AMP_API_KEY", "KIRO_API_KEY"],
]);

/** Such a variable is always a secret, and only agents get it. */
export function isModelCredential(variableName: string): boolean {
  return MODEL_CREDENTIALS.has(variableName);
}
