import { useQuery } from "@tanstack/react-query";
import { agentLabel, useInstalledAgents } from "@/components/common/agent-picker";
import { Choice } from "@/components/common/choice";
import { findAgent } from "@/core/agents";
import { useTRPC } from "@/lib/trpc";

interface ProfilePickerProps {
  id: string;
  value: string | null;
  noneLabel?: string;
  /** Also offers each installed agent, with its own defaults. */
  withAgents?: boolean;
  onChange: (profile: string | null) => void;
}

export function ProfilePicker({ value, withAgents, ...choice }: ProfilePickerProps) {
  const profiles = useQuery(useTRPC().profile.list.queryOptions()).data?.filter(({ isUsable }) => isUsable) ?? [];
  const installed = useInstalledAgents()?.filter(({ name }) => withAgents && name !== "command") ?? [];
  const names = new Set([...profiles, ...installed].map(({ name }) => name).concat(value ?? []));
  const label = (name: string) => (findAgent(name) ? agentLabel(name) : name);
  return <Choice {...choice} value={value} options={[...names].map((name) => [name, label(name)])} />;
}
