import { useQuery } from "@tanstack/react-query";
import { FileText, MessagesSquare, Plus, Upload } from "lucide-react";
import dynamic from "next/dynamic";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { Section } from "@/components/common/section";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { RelativeTime } from "@/components/common/time";
import { NewPrdDialog } from "@/components/prd/new-prd-dialog";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { ProjectChats } from "@/components/writing/project-chats";
import { pluralise } from "@/core/format";
import { newRunPath, prdPath } from "@/core/page-paths";
import { useTRPC } from "@/lib/trpc";
import { useMay } from "@/lib/use-may";
import { useFoundPrds } from "./use-found-prds";

const ImportDialog = dynamic(async () => (await import("@/components/prd/import-dialog")).ImportDialog);

function PrdRow({ title, detail, children }: { title: ReactNode; detail: ReactNode; children: ReactNode }) {
  return (
    <div className="flex items-center gap-2 px-4 py-2.5">
      <FileText className="mr-1 size-4 shrink-0 text-muted-foreground max-md:hidden" />
      <div className="min-w-0 flex-1">
        <p className="truncate font-medium">{title}</p>
        <p className="wrap-anywhere text-muted-foreground text-xs">{detail}</p>
      </div>
      {children}
    </div>
  );
}

function RunLink({ name, query }: { name: string; query: { project: string; path?: string; prd?: string } }) {
  return (
    useMay("run:start", query.project) && (
      <Button variant="outline" size="sm" asChild>
        <Link href={newRunPath(query)} aria-label={`Run ${name}`}>
          Run
        </Link>
      </Button>
    )
  );
}

function FoundPrds({ projectId, onImport }: { projectId: string; onImport: (path: string) => void }) {
  return (
    <Section title="In the repository" description="As they are on the default branch now.">
      <Card className="divide-y">
        <QueryBoundary query={useFoundPrds(projectId)}>
          {(prds) =>
            prds.length === 0 ? (
              <EmptyState title="No PRD was found" description="A committed prd.json appears here." />
            ) : (
              prds.map(({ path, name, storyCount, doneCount }) => (
                <PrdRow
                  key={path}
                  title={name}
                  detail={`${path} · ${doneCount} of ${pluralise(storyCount, "story")} done`}
                >
                  <Button variant="ghost" size="sm" aria-label={`Import ${path}`} onClick={() => onImport(path)}>
                    Import
                  </Button>
                  <RunLink name={name} query={{ project: projectId, path }} />
                </PrdRow>
              ))
            )
          }
        </QueryBoundary>
      </Card>
    </Section>
  );
}

export function Prds({ projectId }: { projectId: string }) {
  const stored = useQuery(useTRPC().prd.list.queryOptions({ projectId }));
  const mayEdit = useMay("prd:edit", projectId);
  const [importing, setImporting] = useState<{ foundPath?: string } | null>(null);
  const [isCreating, setCreating] = useState(false);
  return (
    <>
      {mayEdit && (
        <div className="-mb-2 flex flex-wrap items-center gap-2">
          <Button asChild>
            <Link href={`/projects/${projectId}/write`}>
              <MessagesSquare />
              Write a PRD
            </Link>
          </Button>
          <Button variant="outline" onClick={() => setImporting({})}>
            <Upload />
            Import
          </Button>
          <Button variant="outline" onClick={() => setCreating(true)}>
            <Plus />
            Blank
          </Button>
          <p className="w-full text-muted-foreground text-xs">
            To write one, an agent reads the repository, asks what it needs to know, and drafts the stories.
          </p>
        </div>
      )}
      <ProjectChats projectId={projectId} />
      <Section title="Stored" description="Imported, written here or run. Every version is kept.">
        <Card className="divide-y">
          <QueryBoundary query={stored}>
            {(prds) =>
              prds.length === 0 ? (
                <EmptyState title="None yet" description="Import a PRD, or start a run, and it is kept here." />
              ) : (
                prds.map(({ prdId, path, name, version, storyCount, updatedAt }) => (
                  <PrdRow
                    key={prdId}
                    title={
                      <Link href={prdPath(prdId)} className="hover:underline">
                        {name}
                      </Link>
                    }
                    detail={
                      <>
                        {path} · {pluralise(storyCount, "story")} · version {version} · <RelativeTime at={updatedAt} />
                      </>
                    }
                  >
                    <Button variant="ghost" size="sm" asChild>
                      <Link href={prdPath(prdId)} aria-label={`Open ${name}`}>
                        Open
                      </Link>
                    </Button>
                    <RunLink name={name} query={{ project: projectId, prd: prdId }} />
                  </PrdRow>
                ))
              )
            }
          </QueryBoundary>
        </Card>
      </Section>
      {mayEdit && <FoundPrds projectId={projectId} onImport={(foundPath) => setImporting({ foundPath })} />}
      {importing && <ImportDialog projectId={projectId} {...importing} onClose={() => setImporting(null)} />}
      {isCreating && <NewPrdDialog projectId={projectId} onClose={() => setCreating(false)} />}
    </>
  );
}
