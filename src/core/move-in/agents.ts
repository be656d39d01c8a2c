import { findAgent } from "../agents";
import type { Takeover } from "./takeover";

const OUR_NAMES = new Map([
  ["claude-code", "claude"],
  ["github-copilot", "copilot"],
]);

/** The prompt as one word of a shell command. */
export const PROMPT_WORD = '"$(cat "$RALPH_PROMPT_FILE")"';

export function ourAgent(written: string): string | undefined {
  const name = written.toLowerCase();
  const ours = findAgent(OUR_NAMES.get(name) ?? name)?.name;
  return ours === "command" ? undefined : ours;
}

export const unknownAgent = (name: string) => `There is no agent "${name}" here. Set agentCommand to run it`;

interface Choice {
  /** What to call it, if it takes a profile. */
  name: string;
  agent: string;
  command?: string;
  flags?: string[];
}

/** Answers with the name under which it can be chosen. */
export function addAgent(takeover: Takeover, { name, agent, command, flags = [] }: Choice, from: string): string {
  if (command === undefined && flags.length === 0) return agent;
  const safe = name.replace(/[^\w.-]+/g, "-").slice(0, 40);
  // A profile cannot have the name of an agent.
  const profile = findAgent(safe) ? `${safe}-imported` : safe;
  takeover.profiles.push({ name: profile, agent, command: command ?? null, flags, from });
  return profile;
}

export function chooseAgent(takeover: Takeover, name: string, place: string): void {
  const isProfile = takeover.profiles.some((profile) => profile.name === name);
  const rival = takeover.origins.agent ?? takeover.origins.profile ?? takeover.origins.agentCommand;
  if (rival && takeover.settings.agent !== name) takeover.skip(place, `${rival} chooses the agent already`);
  else takeover.set(isProfile ? "profile" : "agent", name, place);
}
