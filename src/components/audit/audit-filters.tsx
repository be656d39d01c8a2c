import { useQuery } from "@tanstack/react-query";
import { Download, X } from "lucide-react";
import { useId } from "react";
import { Choice } from "@/components/common/choice";
import { SearchInput } from "@/components/common/search-input";
import { ProjectPicker } from "@/components/project/project-picker";
import { Button } from "@/components/ui/button";
import {
  DropdownMenu,
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuTrigger,
} from "@/components/ui/dropdown-menu";
import { Input } from "@/components/ui/input";
import { auditExportPath } from "@/core/page-paths";
import { useTRPC } from "@/lib/trpc";
import { useUrlState } from "@/lib/url-state";
import type { AuditEntryView, AuditFilter } from "@/protocol/audit";

const ACTORS: Record<AuditEntryView["actorKind"], string> = {
  user: "People",
  owner: "The local CLI",
  worker: "Workers",
  system: "The server",
  stranger: "Not signed in",
};
const FORMATS = { jsonl: "JSON Lines", csv: "CSV" };

const labelOf = (topic: string) => (topic === "prd" ? "PRD" : topic.replace(/^./, (first) => first.toUpperCase()));

/** With the chosen one, which a link may name although the list lacks it. */
function including(options: [string, string][], chosen: string | undefined): [string, string][] {
  return !chosen || options.some(([value]) => value === chosen) ? options : [...options, [chosen, chosen]];
}

function ExportMenu({ filter }: { filter: AuditFilter }) {
  return (
    <DropdownMenu>
      <DropdownMenuTrigger asChild>
        <Button variant="outline">
          <Download />
          Export
        </Button>
      </DropdownMenuTrigger>
      <DropdownMenuContent align="end">
        {Object.entries(FORMATS).map(([format, label]) => (
          <DropdownMenuItem key={format} asChild>
            <a href={auditExportPath(format, filter)} download>
              {label}
            </a>
          </DropdownMenuItem>
        ))}
      </DropdownMenuContent>
    </DropdownMenu>
  );
}

function Day({ name, label }: { name: string; label: string }) {
  const id = useId();
  const [params, update] = useUrlState();
  return (
    <label htmlFor={id} className="flex min-w-0 items-center gap-2 text-muted-foreground">
      {label}
      <Input
        id={id}
        type="date"
        className="min-w-0 text-foreground"
        value={params.get(name) ?? ""}
        onChange={({ target }) => update({ [name]: target.value })}
      />
    </label>
  );
}

export function AuditFilters({ filter, isOfOneProject }: { filter: AuditFilter; isOfOneProject: boolean }) {
  const [params, update] = useUrlState();
  const topics = useQuery(useTRPC().audit.topics.queryOptions()).data ?? [];
  return (
    <div className="flex flex-col gap-2">
      <div className="grid grid-cols-[1fr_auto] gap-2">
        <SearchInput
          label="Search the history"
          placeholder="Search names, changes, addresses…"
          value={params.get("q") ?? ""}
          onChange={(q) => update({ q })}
        />
        <ExportMenu filter={filter} />
      </div>
      <div className="grid grid-cols-2 gap-2 lg:auto-cols-fr lg:grid-flow-col lg:grid-cols-none">
        {!isOfOneProject && (
          <ProjectPicker
            aria-label="Project"
            className="max-lg:col-span-2"
            noneLabel="All projects"
            value={filter.projectId ?? null}
            onChange={(project) => update({ project })}
          />
        )}
        <Choice
          aria-label="Action"
          noneLabel="Any action"
          options={including(
            topics.map((topic) => [topic, labelOf(topic)]),
            filter.action,
          )}
          value={filter.action ?? null}
          onChange={(action) => update({ action })}
        />
        <Choice
          aria-label="Who"
          noneLabel="Anyone"
          options={including(Object.entries(ACTORS), filter.actor)}
          value={filter.actor ?? null}
          onChange={(actor) => update({ actor })}
        />
        <Day name="from" label="From" />
        <Day name="to" label="To" />
      </div>
      {filter.run && (
        <Button variant="outline" size="sm" className="w-fit" onClick={() => update({ run: null })}>
          Only the run {filter.run}
          <X aria-label="Remove this filter" />
        </Button>
      )}
    </div>
  );
}
