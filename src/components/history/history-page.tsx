"use client";

import { History, Search } from "lucide-react";
import Link from "next/link";
import { Choice } from "@/components/common/choice";
import { IfMay } from "@/components/common/if-may";
import { PageBody, PageHeader } from "@/components/common/page-header";
import { SearchInput } from "@/components/common/search-input";
import { EmptyState } from "@/components/common/states";
import { RUN_LOOKS } from "@/components/common/status";
import { ProjectPicker } from "@/components/project/project-picker";
import { Button } from "@/components/ui/button";
import { AGENTS } from "@/core/agents";
import { RUN_STATUSES } from "@/core/statuses";
import { useUrlState } from "@/lib/url-state";
import { useDebounced } from "@/lib/use-debounced";
import { RunTable } from "./run-table";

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
        <IfMay permission="run:start">
          <Button asChild>
            <Link href="/new">Start a run</Link>
          </Button>
        </IfMay>
      }
    />
  );
  return (
    <>
      <PageHeader title="History" />
      <PageBody className="gap-3">
        <div className="grid grid-cols-3 gap-2 md:grid-cols-[1fr_repeat(3,minmax(0,10rem))]">
          <SearchInput
            label="Search runs"
            placeholder="Search by name, branch or project…"
            className="max-md:col-span-3"
            value={text}
            onChange={(q) => update({ q })}
          />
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
