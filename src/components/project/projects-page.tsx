"use client";

import { useQuery } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import { Cost } from "@/components/common/cost";
import { PageBody, PageHeader } from "@/components/common/page-header";
import { SearchInput } from "@/components/common/search-input";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { RunStatusIcon } from "@/components/common/status";
import { RelativeTime } from "@/components/common/time";
import { SampleButton } from "@/components/home/sample-button";
import { Card } from "@/components/ui/card";
import { pluralise } from "@/core/format";
import { projectPath } from "@/core/page-paths";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";
import { AddProjectDialog } from "./add-project";
import { NoProjects } from "./no-projects";

type Figures = RouterOutputs["insights"]["projects"][number];

function ProjectCard({ project }: { project: Figures }) {
  const { id, name, source, runs, costUsd, lastRun } = project;
  return (
    <Card className="relative flex flex-col transition-colors hover:border-muted-foreground/50">
      <div className="flex-1 p-4">
        <Link href={projectPath(id)} className="block truncate font-semibold text-base after:absolute after:inset-0">
          {name}
        </Link>
        <p className="truncate pt-0.5 font-mono text-muted-foreground text-xs">{source}</p>
        <p className="flex items-center gap-2 pt-4">
          {lastRun ? (
            <>
              <RunStatusIcon status={lastRun.status} />
              <span className="flex-1 truncate">{lastRun.name}</span>
              <RelativeTime at={lastRun.createdAt} className="shrink-0 text-muted-foreground text-xs" />
            </>
          ) : (
            <span className="text-muted-foreground">Ready for its first run</span>
          )}
        </p>
      </div>
      <p className="flex justify-between border-t px-4 py-2 text-muted-foreground text-xs">
        {pluralise(runs, "run")}
        <Cost usd={costUsd} spend={project} />
      </p>
    </Card>
  );
}

function ProjectCards({ projects }: { projects: Figures[] }) {
  return (
    <div className="grid grid-cols-1 gap-3 empty:hidden sm:grid-cols-2 xl:grid-cols-3">
      {projects.map((project) => (
        <ProjectCard key={project.id} project={project} />
      ))}
    </div>
  );
}

function Archived({ projects }: { projects: Figures[] }) {
  if (projects.length === 0) return null;
  return (
    <details>
      <summary className="mb-2 w-fit cursor-pointer py-1 text-muted-foreground">
        {pluralise(projects.length, "archived project")}
      </summary>
      <ProjectCards projects={projects} />
    </details>
  );
}

/** Up to this many are taken in at a glance. */
const FEW = 6;

function ProjectList({ projects }: { projects: Figures[] }) {
  const [search, setSearch] = useState("");
  const wanted = search.trim().toLowerCase();
  const found = projects.filter(({ name, source }) => `${name} ${source}`.toLowerCase().includes(wanted));
  return (
    <>
      {(projects.length > FEW || search) && (
        <SearchInput
          label="Search projects"
          placeholder="Search by name or address…"
          className="-mb-3"
          value={search}
          onChange={setSearch}
        />
      )}
      {found.length === 0 && <EmptyState icon={SearchX} title="No project matches" />}
      <ProjectCards projects={found.filter(({ isArchived }) => !isArchived)} />
      <Archived projects={found.filter(({ isArchived }) => isArchived)} />
      <SampleButton variant="ghost" className="self-start" />
    </>
  );
}

export function ProjectsPage() {
  const projects = useQuery(useTRPC().insights.projects.queryOptions());
  return (
    <>
      <PageHeader title="Projects" actions={projects.data?.length ? <AddProjectDialog /> : null} />
      <PageBody className="gap-6">
        <QueryBoundary query={projects}>
          {(list) =>
            list.length === 0 ? (
              <Card>
                <NoProjects />
              </Card>
            ) : (
              <ProjectList projects={list} />
            )
          }
        </QueryBoundary>
      </PageBody>
    </>
  );
}
