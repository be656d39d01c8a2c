import { agentLabel } from "@/components/common/agent-picker";

/** A command is called a script, so that nobody takes its work for a model's. */
export function describeAgent({
  agent,
  model,
  profile,
}: {
  agent: string;
  model: string | null;
  profile?: string | null;
}): string {
  const name = agent === "command" ? "Scripted agent (a command)" : agentLabel(agent);
  return [profile !== agent && profile, name, model].filter(Boolean).join(" · ");
}
