import { agentLabel } from "@/components/common/agent-picker";

/** A command is called a script, so that nobody takes its work for a model's. */
export function describeAgent({ agent, model }: { agent: string; model: string | null }): string {
  const name = agent === "command" ? "Scripted agent (a command)" : agentLabel(agent);
  return model ? `${name} · ${model}` : name;
}
