import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { FileText } from "lucide-react";
import { ScrollRegion } from "@/components/common/scroll-region";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { useRun } from "@/components/run/run-context";
import { Markdown } from "@/components/transcript/markdown";
import { Button } from "@/components/ui/button";
import { Progress } from "@/components/ui/progress";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";
import { useUrlState } from "@/lib/url-state";
import { useRefetchOn } from "@/lib/use-refetch-on";

const BURST_MS = 500;
const PIECE_CHARS = 4_000;

/** The renderer takes only so much at once. A piece ends before a heading that is outside a code block. */
function splitAtHeadings(text: string): string[] {
  const pieces = [""];
  let isInCode = false;
  for (const line of text.split("\n")) {
    if (/^\s*(```|~~~)/.test(line)) isInCode = !isInCode;
    if (!isInCode && line.startsWith("#") && (pieces.at(-1)?.length ?? 0) > PIECE_CHARS) pieces.push("");
    pieces[pieces.length - 1] += `${line}\n`;
  }
  return pieces;
}

function Document({ path, ticked, total, currentSection }: RouterOutputs["workflow"]["documents"][number]) {
  const { run } = useRun();
  const options = useTRPC().workflow.document.queryOptions({ run: run.id, path });
  const query = useQuery({ ...options, placeholderData: keepPreviousData });
  useRefetchOn(query, run.version, BURST_MS);
  return (
    <ScrollRegion aria-label={path} className="grid grid-cols-1 content-start gap-3 p-4 md:px-6">
      {total > 0 && (
        <div className="grid grid-cols-1 gap-1.5">
          <p className="truncate text-muted-foreground text-xs">
            {ticked} of {total} done{currentSection && ` · Next: ${currentSection}`}
          </p>
          <Progress aria-label="Checklist progress" value={(100 * ticked) / total} />
        </div>
      )}
      <QueryBoundary query={query}>
        {({ text }) => splitAtHeadings(text).map((piece, index) => <Markdown key={index} text={piece} />)}
      </QueryBoundary>
    </ScrollRegion>
  );
}

/** The plans and notes that the run's agents keep, as of their last iteration. */
export default function RunDocuments() {
  const { run } = useRun();
  const [url, setUrl] = useUrlState();
  const query = useQuery(useTRPC().workflow.documents.queryOptions({ run: run.id }));
  useRefetchOn(query, run.version, BURST_MS);
  return (
    <QueryBoundary query={query}>
      {(documents) => {
        const shown = documents.find(({ path }) => path === url.get("document")) ?? documents[0];
        if (!shown) {
          return (
            <EmptyState
              icon={FileText}
              title="No documents yet"
              description="Plans and notes appear here as iterations end."
            />
          );
        }
        return (
          <>
            <nav aria-label="Documents" className="flex shrink-0 gap-1 overflow-x-auto border-b px-4 py-2 md:px-6">
              {documents.map(({ path, ticked, total }) => (
                <Button
                  key={path}
                  size="sm"
                  variant={path === shown.path ? "outline" : "ghost"}
                  aria-current={path === shown.path}
                  title={path}
                  onClick={() => setUrl({ document: path })}
                >
                  {path.split("/").at(-1)}
                  {total > 0 && (
                    <span className="text-muted-foreground tabular-nums">
                      {ticked}/{total}
                    </span>
                  )}
                </Button>
              ))}
            </nav>
            <Document key={shown.path} {...shown} />
          </>
        );
      }}
    </QueryBoundary>
  );
}
