import { useQuery } from "@tanstack/react-query";
import { FileText } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { CopyButton } from "@/components/common/copy";
import { Section } from "@/components/common/section";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { RelativeTime } from "@/components/common/time";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import {
  Dialog,
  DialogContent,
  DialogDescription,
  DialogHeader,
  DialogTitle,
  DialogTrigger,
} from "@/components/ui/dialog";
import { Textarea } from "@/components/ui/textarea";
import { pluralise } from "@/core/format";
import { useTRPC } from "@/lib/trpc";
import { useFoundPrds } from "./use-found-prds";

function PrdRow({
  name,
  detail,
  runQuery,
  children,
}: {
  name: string;
  detail: ReactNode;
  runQuery: Record<string, string>;
  children?: ReactNode;
}) {
  return (
    <div className="flex items-center gap-2 px-4 py-2.5">
      <FileText className="mr-1 size-4 shrink-0 text-muted-foreground max-md:hidden" />
      <div className="min-w-0 flex-1">
        <p className="truncate font-medium">{name}</p>
        <p className="wrap-anywhere text-muted-foreground text-xs">{detail}</p>
      </div>
      {children}
      <Button variant="outline" size="sm" asChild>
        <Link href={`/new?${new URLSearchParams(runQuery)}`} aria-label={`Run ${name}`}>
          Run
        </Link>
      </Button>
    </div>
  );
}

function PrdText({ prdId }: { prdId: string }) {
  const prd = useQuery(useTRPC().prd.get.queryOptions({ prdId }));
  return (
    <QueryBoundary query={prd}>
      {({ text }) => (
        <div className="relative">
          <Textarea
            readOnly
            aria-label="PRD text"
            value={text}
            className="h-[55dvh] resize-none bg-sidebar font-mono text-xs"
          />
          <CopyButton text={text} className="absolute top-1 right-3" />
        </div>
      )}
    </QueryBoundary>
  );
}

export function Prds({ projectId }: { projectId: string }) {
  const found = useFoundPrds(projectId);
  const stored = useQuery(useTRPC().prd.list.queryOptions({ projectId }));
  const paste = (
    <Button variant="outline" asChild>
      <Link href={`/new?project=${projectId}`}>Paste a PRD</Link>
    </Button>
  );
  return (
    <>
      <Section title="In the repository" description="As they are on the default branch now.">
        <Card className="divide-y">
          <QueryBoundary query={found}>
            {(prds) =>
              prds.length === 0 ? (
                <EmptyState
                  title="No PRD was found"
                  description="Commit a prd.json, or paste one when you start a run."
                  action={paste}
                />
              ) : (
                prds.map(({ path, name, storyCount, doneCount }) => (
                  <PrdRow
                    key={path}
                    name={name}
                    detail={`${path} · ${doneCount} of ${pluralise(storyCount, "story")} done`}
                    runQuery={{ project: projectId, path }}
                  />
                ))
              )
            }
          </QueryBoundary>
        </Card>
      </Section>
      <Section title="Used in runs" description="Each version is kept exactly as it was run.">
        <Card className="divide-y">
          <QueryBoundary query={stored}>
            {(prds) =>
              prds.length === 0 ? (
                <EmptyState title="None yet" description="Start a run, and its PRD is kept here." />
              ) : (
                prds.map(({ prdId: id, path, name, storyCount, updatedAt: createdAt }) => (
                  <PrdRow
                    key={id}
                    name={name}
                    detail={
                      <>
                        {path} · {pluralise(storyCount, "story")} · <RelativeTime at={createdAt} />
                      </>
                    }
                    runQuery={{ project: projectId, prd: id }}
                  >
                    <Dialog>
                      <DialogTrigger asChild>
                        <Button variant="ghost" size="sm" aria-label={`View ${name}`}>
                          View
                        </Button>
                      </DialogTrigger>
                      <DialogContent className="max-w-3xl">
                        <DialogHeader>
                          <DialogTitle>{name}</DialogTitle>
                          <DialogDescription>{path}</DialogDescription>
                        </DialogHeader>
                        <PrdText prdId={id} />
                      </DialogContent>
                    </Dialog>
                  </PrdRow>
                ))
              )
            }
          </QueryBoundary>
        </Card>
      </Section>
    </>
  );
}
