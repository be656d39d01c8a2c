"use client";

import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import Link from "next/link";
import { PageBody, PageHeader } from "@/components/common/page-header";
import { QueryBoundary } from "@/components/common/states";
import { ProjectPicker } from "@/components/project/project-picker";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { describeOrigin } from "@/core/workflow/describe";
import { useTRPC } from "@/lib/trpc";
import { useUrlState } from "@/lib/url-state";
import { useMay } from "@/lib/use-may";
import { newWorkflowPath, workflowPath } from "./paths";
import { WorkflowEditor } from "./workflow-editor";

function WorkflowList({ projectId }: { projectId?: string }) {
  const [, update] = useUrlState();
  const query = useQuery(useTRPC().workflow.list.queryOptions({ projectId, includeHidden: true }));
  const mayAdd = useMay(projectId ? "project:configure" : "server:configure", projectId);
  const add = (
    <Button asChild>
      <Link href={newWorkflowPath(projectId)} prefetch={false}>
        <Plus />
        New workflow
      </Link>
    </Button>
  );
  return (
    <>
      <PageHeader title="Workflows" actions={mayAdd && add} />
      <PageBody className="gap-4">
        <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
          <ProjectPicker
            aria-label="Project"
            noneLabel="All projects"
            className="w-56"
            value={projectId ?? null}
            onChange={(project) => update({ project })}
          />
          <p className="text-muted-foreground">
            {projectId
              ? "What this project can run."
              : "Choose a project to see its own workflows and prompt modes too."}
          </p>
        </div>
        <QueryBoundary query={query}>
          {(workflows) => (
            <Card className="divide-y overflow-hidden">
              {workflows.map(({ id, title, description, origin, hidden }) => (
                <Link
                  key={id}
                  href={workflowPath(projectId, id)}
                  prefetch={false}
                  className="grid grid-cols-[minmax(0,1fr)_auto] gap-x-4 gap-y-0.5 px-4 py-3 -outline-offset-2 hover:bg-sidebar"
                >
                  <span className="truncate">
                    <span className="mr-2 font-medium font-mono">{id}</span> {title}
                  </span>
                  <Badge>
                    {describeOrigin(origin)}
                    {hidden && ", hidden"}
                  </Badge>
                  <span className="wrap-anywhere col-span-2 line-clamp-3 text-muted-foreground">{description}</span>
                </Link>
              ))}
            </Card>
          )}
        </QueryBoundary>
      </PageBody>
    </>
  );
}

function SavedWorkflow({ projectId, name }: { projectId?: string; name: string }) {
  const query = useQuery(useTRPC().workflow.get.queryOptions({ projectId, name }));
  if (query.data) return <WorkflowEditor projectId={projectId} saved={query.data} />;
  return (
    <>
      <PageHeader breadcrumbs={[{ label: "Workflows", href: workflowPath(projectId) }]} title={name} />
      <QueryBoundary query={query}>{() => null}</QueryBoundary>
    </>
  );
}

export function WorkflowsPage() {
  const [params] = useUrlState();
  const projectId = params.get("project") ?? undefined;
  const name = params.get("name");
  if (name) return <SavedWorkflow key={`${projectId} ${name}`} projectId={projectId} name={name} />;
  return params.has("new") ? <WorkflowEditor projectId={projectId} /> : <WorkflowList projectId={projectId} />;
}
