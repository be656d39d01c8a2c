"use client";

import { useQuery } from "@tanstack/react-query";
import { PageBody, PageHeader } from "@/components/common/page-header";
import { QueryBoundary } from "@/components/common/states";
import { NoProjects } from "@/components/project/no-projects";
import { ProjectPicker } from "@/components/project/project-picker";
import { Card } from "@/components/ui/card";
import { useTRPC } from "@/lib/trpc";
import { useUrlState } from "@/lib/url-state";
import { RunForm } from "./run-form";

export function NewRunPage() {
  const [params, update] = useUrlState();
  const projects = useQuery(useTRPC().project.list.queryOptions());
  return (
    <>
      <PageHeader title="New run" />
      <PageBody>
        <QueryBoundary query={projects}>
          {(list) => {
            const projectId = params.get("project") ?? list.find(({ isArchived }) => !isArchived)?.id;
            if (!projectId)
              return (
                <Card>
                  <NoProjects />
                </Card>
              );
            const picker = (
              <ProjectPicker
                aria-label="Project"
                value={projectId}
                onChange={(project) => update({ project, path: null, prd: null })}
              />
            );
            return <RunForm key={projectId} projectId={projectId} projectPicker={picker} />;
          }}
        </QueryBoundary>
      </PageBody>
    </>
  );
}
