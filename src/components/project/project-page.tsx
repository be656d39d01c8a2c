"use client";

import { useQuery } from "@tanstack/react-query";
import { GitBranch, History, Plus } from "lucide-react";
import Link from "next/link";
import { useParams } from "next/navigation";
import { AuditLog } from "@/components/audit/audit-log";
import { IfMay } from "@/components/common/if-may";
import { PageBody, PageHeader } from "@/components/common/page-header";
import { PageTabs } from "@/components/common/page-tabs";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { RunTable } from "@/components/history/run-table";
import { MoveInOffer } from "@/components/move-in/move-in-offer";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { newRunPath } from "@/core/page-paths";
import { useTRPC } from "@/lib/trpc";
import { ProjectScope } from "@/lib/use-may";
import { Learnings } from "./learnings";
import { Prds } from "./prds";
import { settingsTab } from "./settings-tab";

export function ProjectPage() {
  const projectId = useParams<{ id: string }>().id;
  const project = useQuery(useTRPC().project.get.queryOptions({ projectId }));
  const newRun = !project.data?.isArchived && (
    <IfMay permission="run:start" projectId={projectId}>
      <Button asChild>
        <Link href={newRunPath({ project: projectId })}>
          <Plus />
          New run
        </Link>
      </Button>
    </IfMay>
  );
  const noRuns = (
    <EmptyState
      icon={History}
      title="No runs yet"
      description="Pick or paste a PRD to start the first one."
      action={newRun}
    />
  );
  return (
    <>
      <PageHeader
        breadcrumbs={[{ label: "Projects", href: "/projects" }]}
        title={project.data?.name ?? "Project"}
        actions={project.data && newRun}
      >
        {project.data?.isArchived && <Badge variant="outline">Archived</Badge>}
      </PageHeader>
      <ProjectScope value={projectId}>
        <PageBody className="gap-2">
          <QueryBoundary query={project}>
            {(found) => (
              <>
                <p className="flex items-center gap-1.5 font-mono text-muted-foreground text-xs">
                  <span className="mr-2 truncate" title={found.source}>
                    {found.source}
                  </span>
                  <GitBranch className="size-3.5 shrink-0" />
                  <span className="max-w-1/2 shrink-0 truncate">{found.defaultBranch}</span>
                </p>
                <MoveInOffer projectId={projectId} />
                <PageTabs
                  tabs={[
                    { id: "runs", label: "Runs", content: <RunTable filter={{ projectId }} empty={noRuns} /> },
                    { id: "prds", label: "PRDs", content: <Prds projectId={projectId} /> },
                    { id: "learnings", label: "Learnings", content: <Learnings projectId={projectId} /> },
                    { id: "activity", label: "Activity", content: <AuditLog projectId={projectId} /> },
                    settingsTab(found),
                  ]}
                />
              </>
            )}
          </QueryBoundary>
        </PageBody>
      </ProjectScope>
    </>
  );
}
