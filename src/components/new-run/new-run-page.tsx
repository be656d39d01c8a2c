"use client";

import { useQuery } from "@tanstack/react-query";
import { PageBody, PageHeader } from "@/components/common/page-header";
import { QueryBoundary } from "@/components/common/states";
import { MoveInOffer } from "@/components/move-in/move-in-offer";
import { NoProjects } from "@/components/project/no-projects";
import { ProjectPicker } from "@/components/project/project-picker";
import { Card } from "@/components/ui/card";
import { useTRPC } from "@/lib/trpc";
import { useUrlState } from "@/lib/url-state";
import { ProjectScope, usePermissions } from "@/lib/use-may";
import { RunForm } from "./run-form";

export function NewRunPage() {
  const [params, update] = useUrlState();
  const may = usePermissions();
  const projects = useQuery(useTRPC().project.list.queryOptions());
  return (
    <>
      <PageHeader title="New run" />
      <PageBody>
        <QueryBoundary query={projects}>
          {(list) => {
            const projectId =
              params.get("project") ?? list.find(({ id, isArchived }) => !isArchived && may("run:start", id))?.id;
            if (!projectId)
              return (
                <Card>
                  <NoProjects />
                </Card>
              );
            const picker = (
              <ProjectPicker
                aria-label="Project"
                permission="run:start"
                value={projectId}
                onChange={(project) => update({ project, path: null, prd: null, workflow: null })}
              />
            );
            return (
              <ProjectScope value={projectId}>
                <MoveInOffer projectId={projectId} />
                <RunForm key={projectId} projectId={projectId} projectPicker={picker} />
              </ProjectScope>
            );
          }}
        </QueryBoundary>
      </PageBody>
    </>
  );
}
