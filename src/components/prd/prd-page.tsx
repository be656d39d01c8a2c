"use client";

import { useQuery } from "@tanstack/react-query";
import dynamic from "next/dynamic";
import { useParams } from "next/navigation";
import { PageBody, PageHeader } from "@/components/common/page-header";
import { PageTabs } from "@/components/common/page-tabs";
import { LoadingState, QueryBoundary } from "@/components/common/states";
import { FindParallel } from "@/components/writing/find-parallel";
import { pluralise } from "@/core/format";
import { projectPath } from "@/core/page-paths";
import { useTRPC } from "@/lib/trpc";
import { useMay } from "@/lib/use-may";
import { PrdActions } from "./prd-actions";
import { RunNotices } from "./run-notices";
import { StoryRows } from "./story-rows";
import { TextTab } from "./text-tab";
import type { StoredPrd } from "./use-prd-edit";

const GraphEditor = dynamic(() => import("./graph-editor"), { loading: () => <LoadingState /> });
const VersionHistory = dynamic(() => import("./version-history"), { loading: () => <LoadingState /> });

function Editor({ prd }: { prd: StoredPrd }) {
  const props = { prd, mayEdit: useMay("prd:edit", prd.projectId) };
  const { path, version, stories, description } = prd;
  return (
    <>
      <p className="wrap-anywhere text-muted-foreground text-xs">
        <span className="font-mono">{path}</span> · version {version} · {stories.filter(({ passes }) => passes).length}{" "}
        of {pluralise(stories.length, "story")} done
      </p>
      {description && <p className="wrap-anywhere line-clamp-3 max-w-3xl">{description}</p>}
      <RunNotices {...props} />
      {props.mayEdit && <FindParallel prdId={prd.prdId} stories={stories} />}
      <PageTabs
        tabs={[
          { id: "stories", label: "Stories", content: <StoryRows {...props} /> },
          { id: "graph", label: "Graph", content: <GraphEditor {...props} /> },
          { id: "text", label: "Text", content: <TextTab {...props} />, keepOnceOpened: true },
          { id: "history", label: "History", content: <VersionHistory {...props} /> },
        ]}
      />
    </>
  );
}

export function PrdPage() {
  const query = useQuery(useTRPC().prd.get.queryOptions({ prdId: useParams<{ id: string }>().id }));
  const prd = query.data;
  const project = prd ? [{ label: prd.projectName, href: projectPath(prd.projectId, "prds") }] : [];
  return (
    <>
      <PageHeader
        breadcrumbs={[{ label: "Projects", href: "/projects" }, ...project]}
        title={prd?.name ?? "PRD"}
        actions={prd && <PrdActions prd={prd} />}
      />
      <PageBody className="gap-2">
        <QueryBoundary query={query}>{(loaded) => <Editor prd={loaded} />}</QueryBoundary>
      </PageBody>
    </>
  );
}
