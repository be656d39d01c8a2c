"use client";

import { History, Search } from "lucide-react";
import Link from "next/link";
import { useEffect, useRef, useState } from "react";
import { useCommands } from "@/components/commands/use-commands";
import { Choice } from "@/components/common/choice";
import { PageBody, PageHeader } from "@/components/common/page-header";
import { EmptyState } from "@/components/common/states";
import { RUN_LOOKS } from "@/components/common/status";
import { ProjectPicker } from "@/components/project/project-picker";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/input";
import { AGENTS } from "@/core/agents";
import { RUN_STATUSES } from "@/core/statuses";
import { useUrlState } from "@/lib/url-state";
import { useDebounced } from "@/lib/use-debounced";
import { RunTable } from "./run-table";

function SearchBox({ value, onChange }: { value: string; onChange: (text: string) => void }) {
  const input = useRef<HTMLInputElement>(null);
  // The address follows the typing a moment later, and must not overwrite it.
  const [text, setText] = useState(value);
  useEffect(() => {
    if (document.activeElement !== input.current) setText(value);
  }, [value]);
  useCommands([
    { id: "history:search", label: "Search runs", group: "History", keys: "/", run: () => input.current?.focus() },
  ]);
  return (
    <div className="relative max-md:col-span-3">
      <Search className="absolute top-1/2 left-2.5 size-3.5 -translate-y-1/2 text-muted-foreground" />
      <Input
        ref={input}
        type="search"
        aria-label="Search runs"
        placeholder="Search by name, branch or project…"
        maxLength={200}
        className="pl-8"
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          onChange(target.value);
        }}
      />
    </div>
  );
}

export function HistoryPage() {
  const [params, update] = useUrlState();
  const text = params.get("q") ?? "";
  const status = RUN_STATUSES.find((known) => known === params.get("status"));
  const filter = {
    search: useDebounced(text.trim(), 200) || undefined,
    statuses: status && [status],
    projectId: params.get("project") ?? undefined,
    agent: params.get("agent") ?? undefined,
  };
  const empty = Object.values(filter).some(Boolean) ? (
    <EmptyState
      icon={Search}
      title="No run matches"
      description="Try other words, or fewer filters."
      action={
        <Button variant="outline" onClick={() => update({ q: null, status: null, project: null, agent: null })}>
          Clear filters
        </Button>
      }
    />
  ) : (
    <EmptyState
      icon={History}
      title="No runs yet"
      description="Every run is kept here, with its stories, output and cost."
      action={
        <Button asChild>
          <Link href="/new">Start a run</Link>
        </Button>
      }
    />
  );
  return (
    <>
      <PageHeader title="History" />
      <PageBody className="gap-3">
        <div className="grid grid-cols-3 gap-2 md:grid-cols-[1fr_repeat(3,minmax(0,10rem))]">
          <SearchBox value={text} onChange={(q) => update({ q })} />
          <ProjectPicker
            aria-label="Project"
            noneLabel="All projects"
            value={params.get("project")}
            onChange={(project) => update({ project })}
          />
          <Choice
            aria-label="Status"
            noneLabel="Any status"
            options={RUN_STATUSES.map((name) => [name, RUN_LOOKS[name].label])}
            value={status ?? null}
            onChange={(chosen) => update({ status: chosen })}
          />
          <Choice
            aria-label="Agent"
            noneLabel="Any agent"
            options={AGENTS.map(({ name, label }) => [name, label])}
            value={params.get("agent")}
            onChange={(agent) => update({ agent })}
          />
        </div>
        <RunTable filter={filter} empty={empty} />
      </PageBody>
    </>
  );
}
