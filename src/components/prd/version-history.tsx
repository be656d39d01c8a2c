import { useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { structuredPatch } from "diff";
import { ChevronRight } from "lucide-react";
import { useMemo, useState } from "react";
import { ConfirmDialog } from "@/components/common/confirm-dialog";
import { CopyButton } from "@/components/common/copy";
import { ShowMore } from "@/components/common/show-more";
import { QueryBoundary } from "@/components/common/states";
import { RelativeTime } from "@/components/common/time";
import { HunkView } from "@/components/diff/hunk-view";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { useTRPC } from "@/lib/trpc";
import { cn } from "@/lib/utils";
import { type StoredPrd, useNamedRun, useRefreshPrd } from "./use-prd-edit";

const MAX_CHANGED_LINES = 2_000;

function Difference({ path, text, previousText }: { path: string; text: string; previousText: string }) {
  const hunks = useMemo(
    () =>
      structuredPatch("", "", previousText, text, "", "", { maxEditLength: MAX_CHANGED_LINES, stripTrailingCr: true })
        ?.hunks,
    [previousText, text],
  );
  if (!hunks?.length)
    return <p className="text-muted-foreground">{hunks ? "The text is the same." : "It changes too much to show."}</p>;
  return (
    <div className="divide-y overflow-hidden rounded-md border">
      {hunks.map((hunk) => (
        <HunkView key={hunk.newStart} hunk={hunk} path={path} />
      ))}
    </div>
  );
}

function Version({ prd, number, mayEdit }: { prd: StoredPrd; number: number; mayEdit: boolean }) {
  const { projectId, prdId, path } = prd;
  const trpc = useTRPC();
  const version = useQuery({
    ...trpc.prd.version.queryOptions({ prdId, version: number }),
    staleTime: Number.POSITIVE_INFINITY,
  });
  const restoring = useMutation(trpc.prd.import.mutationOptions({ onSettled: useRefreshPrd() }));
  const run = useNamedRun(prd)?.id;
  return (
    <QueryBoundary query={version}>
      {({ text, previousText }) => (
        <div className="grid grid-cols-1 gap-3 px-4 pb-3">
          <Difference path={path} text={text} previousText={previousText} />
          <div className="flex items-center justify-end gap-2">
            <CopyButton text={text} />
            {mayEdit && number !== prd.version && (
              <ConfirmDialog
                trigger={
                  <Button variant="outline" size="sm">
                    Restore
                  </Button>
                }
                title={`Restore version ${number}?`}
                description="Its text becomes a new version. Stories that a run has finished stay done."
                confirmLabel="Restore"
                destructive={false}
                onConfirm={() => restoring.mutate({ projectId, prdId, path, text, baseVersion: prd.version, run })}
              />
            )}
          </div>
        </div>
      )}
    </QueryBoundary>
  );
}

export default function VersionHistory({ prd, mayEdit }: { prd: StoredPrd; mayEdit: boolean }) {
  const [open, setOpen] = useState<number | null>(null);
  const history = useInfiniteQuery(
    useTRPC().prd.versions.infiniteQueryOptions(
      { prdId: prd.prdId },
      { getNextPageParam: ({ nextCursor }) => nextCursor },
    ),
  );
  return (
    <div className="flex flex-col gap-3">
      <Card>
        <QueryBoundary query={history}>
          {({ pages }) => (
            <ol aria-label="Versions" className="divide-y">
              {pages
                .flatMap(({ versions }) => versions)
                .map(({ number, summary, authorName, createdAt }) => (
                  <li key={number}>
                    <button
                      type="button"
                      aria-expanded={open === number}
                      className="flex w-full items-center gap-3 px-4 py-2.5 text-left -outline-offset-2"
                      onClick={() => setOpen(open === number ? null : number)}
                    >
                      <ChevronRight
                        className={cn("size-4 shrink-0 text-muted-foreground", open === number && "rotate-90")}
                      />
                      <span className="min-w-0 flex-1">
                        <span className="wrap-anywhere block font-medium">{summary}</span>
                        <span className="block text-muted-foreground text-xs">
                          Version {number} · {authorName} · <RelativeTime at={createdAt} />
                        </span>
                      </span>
                    </button>
                    {open === number && <Version prd={prd} number={number} mayEdit={mayEdit} />}
                  </li>
                ))}
            </ol>
          )}
        </QueryBoundary>
      </Card>
      <ShowMore query={history} className="self-center">
        Show older versions
      </ShowMore>
    </div>
  );
}
