"use client";

import { useQuery } from "@tanstack/react-query";
import { AGENTS, findAgent } from "@/core/agents";
import { useTRPC } from "@/lib/trpc";
import { Choice } from "./choice";

export function agentLabel(name: string): string {
  return findAgent(name)?.label ?? name;
}

/** What the connected workers have installed. Undefined until that is known. */
export function useInstalledAgents() {
  const workers = useQuery(useTRPC().worker.list.queryOptions({})).data;
  return workers?.filter(({ connected }) => connected).flatMap(({ description }) => description.agents);
}

interface AgentPickerProps {
  id?: string;
  value: string | null;
  onChange: (agent: string | null) => void;
  /** Offers null as a choice, under this name. */
  automaticLabel?: string;
}

export function AgentPicker({ id, value, onChange, automaticLabel }: AgentPickerProps) {
  const installed = useInstalledAgents()?.map(({ name }) => name);
  const names = new Set([...AGENTS.map(({ name }) => name), ...(installed ?? []), ...(value ? [value] : [])]);
  const label = (name: string) => agentLabel(name) + (installed?.includes(name) === false ? " (on no worker)" : "");
  return (
    <Choice
      id={id}
      aria-label={id ? undefined : "Agent"}
      options={[...names].map((name) => [name, label(name)])}
      noneLabel={automaticLabel}
      value={value}
      onChange={onChange}
    />
  );
}
