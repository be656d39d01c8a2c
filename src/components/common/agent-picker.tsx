"use client";

import { useQuery } from "@tanstack/react-query";
import { Select, SelectContent, SelectItem, SelectTrigger, SelectValue } from "@/components/ui/select";
import { AGENTS } from "@/core/agents";
import { useTRPC } from "@/lib/trpc";

/** No agent's name can start with a dash. */
const AUTOMATIC = "-";

export function agentLabel(name: string): string {
  return AGENTS.find((agent) => agent.name === name)?.label ?? name;
}

interface AgentPickerProps {
  id?: string;
  value: string | null;
  onChange: (agent: string | null) => void;
  /** Offers null as a choice, under this name. */
  automaticLabel?: string;
}

export function AgentPicker({ id, value, onChange, automaticLabel }: AgentPickerProps) {
  const workers = useQuery(useTRPC().worker.list.queryOptions({})).data;
  const installed = workers
    ?.filter(({ connected }) => connected)
    .flatMap(({ description }) => description.agents.map(({ name }) => name));
  const names = new Set([...AGENTS.map(({ name }) => name), ...(installed ?? []), ...(value ? [value] : [])]);
  return (
    <Select value={value ?? AUTOMATIC} onValueChange={(name) => onChange(name === AUTOMATIC ? null : name)}>
      <SelectTrigger id={id} aria-label={id ? undefined : "Agent"}>
        <SelectValue />
      </SelectTrigger>
      <SelectContent>
        {automaticLabel && <SelectItem value={AUTOMATIC}>{automaticLabel}</SelectItem>}
        {[...names].map((name) => (
          <SelectItem key={name} value={name}>
            {agentLabel(name)}
            {installed && !installed.includes(name) && <span className="text-muted-foreground"> (on no worker)</span>}
          </SelectItem>
        ))}
      </SelectContent>
    </Select>
  );
}
