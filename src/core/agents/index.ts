import { ampAgent } from "./amp";
import { claudeAgent } from "./claude";
import { codexAgent } from "./codex";
import { commandAgent } from "./command";
import { copilotAgent } from "./copilot";
import { cursorAgent } from "./cursor";
import type { AgentDefinition } from "./definition";
import { droidAgent } from "./droid";
import type { AgentEvent } from "./events";
import { geminiAgent } from "./gemini";
import { kiroAgent } from "./kiro";
import { opencodeAgent } from "./opencode";
import { piAgent } from "./pi";
import { raijinAgent } from "./raijin";

export type { AgentDefinition };

/** In order of preference. */
export const AGENTS: readonly AgentDefinition[] = [
  ...[claudeAgent, codexAgent, opencodeAgent, geminiAgent, copilotAgent, droidAgent, piAgent],
  ...[cursorAgent, kiroAgent, ampAgent, raijinAgent, commandAgent],
];

export function findAgent(name: string): AgentDefinition | undefined {
  return AGENTS.find((agent) => agent.name === name);
}

export function parseAgentLine(agentName: string, line: string): AgentEvent[] {
  return findAgent(agentName)?.parseLine?.(line) ?? [{ type: "plain", text: line }];
}

const MODEL_CREDENTIALS = new Set(AGENTS.flatMap((agent) => agent.credentialVariables));

/** Such a variable is always a secret, and only agents get it. */
export function isModelCredential(variableName: string): boolean {
  return MODEL_CREDENTIALS.has(variableName);
}
