import { useQuery } from "@tanstack/react-query";
import { ChevronRight } from "lucide-react";
import { Fragment, type ReactNode, useCallback, useRef, useState } from "react";
import { QueryBoundary } from "@/components/common/states";
import { Badge } from "@/components/ui/badge";
import { useTRPC } from "@/lib/trpc";
import { useMay } from "@/lib/use-may";
import { cn } from "@/lib/utils";
import type { ChangedFile } from "@/server/diff/list-files";
import { CommentBox } from "./comment-box";
import { type CommentPlace, placeId, versionOf } from "./comments";
import { HunkView } from "./hunk-view";
import type { DiffLine } from "./number-lines";
import type { Comments } from "./use-comments";

/** A file with more changed lines starts folded. */
const OPEN_LINES = 400;
const LINE_PX = 20;

interface FileDiffProps {
  runId: string;
  file: ChangedFile;
  comments: Comments;
}

export function LineCounts({ added, removed }: { added: number; removed: number }) {
  return (
    <span className="flex shrink-0 gap-1.5 font-mono text-xs">
      {added > 0 && <span className="text-diff-add-foreground">+{added}</span>}
      {removed > 0 && <span className="text-diff-remove-foreground">−{removed}</span>}
    </span>
  );
}

export function FileDiff({ startsFolded, ...props }: FileDiffProps & { startsFolded: boolean }) {
  const { file } = props;
  const changed = file.added + file.removed;
  const [open, setOpen] = useState(!startsFolded && changed <= OPEN_LINES);
  const [near, setNear] = useState(false);
  const watch = useCallback((element: HTMLDivElement) => {
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setNear(true),
    );
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  const waiting = <div style={{ height: Math.min(changed, OPEN_LINES) * LINE_PX }} />;
  return (
    <div ref={watch} className="min-w-0 overflow-clip rounded-lg border">
      <button
        type="button"
        aria-expanded={open}
        className={cn(
          "flex min-h-9 w-full items-center gap-2 bg-sidebar px-3 py-1 text-left -outline-offset-2",
          open && "border-b",
        )}
        onClick={() => setOpen(!open)}
      >
        <ChevronRight className={cn("size-3.5 shrink-0 text-muted-foreground", open && "rotate-90")} />
        <span className="wrap-anywhere font-mono text-xs">
          {file.oldPath !== file.path && <span className="text-muted-foreground">{file.oldPath} → </span>}
          {file.path}
        </span>
        {file.status !== "modified" && <Badge variant="outline">{file.status}</Badge>}
        {file.modeChange && <Badge variant="outline">{file.modeChange}</Badge>}
        <span className="flex-1" />
        <LineCounts {...file} />
      </button>
      {open && (describe(file) ?? (near ? <FileHunks {...props} waiting={waiting} /> : waiting))}
    </div>
  );
}

function Remark({ children }: { children: ReactNode }) {
  return <p className="wrap-anywhere px-3 py-2 text-muted-foreground text-xs">{children}</p>;
}

function describe({ kind, added, removed, after }: ChangedFile): ReactNode {
  if (kind === "binary") return <Remark>A binary file, or one over 8 MB. Get the branch to see it.</Remark>;
  if (kind === "submodule") return <Remark>A submodule, {after ? `now at ${after}` : "now removed"}.</Remark>;
  return added + removed === 0 ? <Remark>No line changed.</Remark> : null;
}

function FileHunks({ runId, file, comments, waiting }: FileDiffProps & { waiting: ReactNode }) {
  const { path, before, after } = file;
  const version = versionOf(file);
  const diff = useQuery(useTRPC().diff.file.queryOptions({ run: runId, before, after }, { staleTime: "static" }));
  const mayComment = useMay("run:control");
  const own = comments.all.filter((comment) => comment.version === version && comment.path === path);
  const placeOf = ({ oldNumber, newNumber }: DiffLine): CommentPlace =>
    newNumber ? { version, path, side: "new", line: newNumber } : { version, path, side: "old", line: oldNumber ?? 0 };
  const commentOn = (line: DiffLine) => own.find((comment) => placeId(comment) === placeId(placeOf(line)));

  // The lines get one function for good, so that typing a comment does not draw them again.
  const latest = useRef((_line: DiffLine) => {});
  latest.current = (line) =>
    commentOn(line) ?? comments.save({ ...placeOf(line), code: line.text.slice(0, 500), text: "" });
  const startComment = useCallback((line: DiffLine) => latest.current(line), []);

  function below(line: DiffLine) {
    const comment = commentOn(line);
    return (
      comment && (
        <div className="border-y bg-sidebar p-2 md:pl-27">
          <CommentBox comment={comment} comments={comments} />
        </div>
      )
    );
  }
  return (
    <QueryBoundary query={diff} loading={waiting}>
      {({ hunks, cut }) => (
        <>
          {hunks.map((hunk) => (
            <Fragment key={hunk.oldStart}>
              {hunk.newStart > 1 && (
                <p className="truncate bg-muted py-0.5 pl-14 font-mono text-muted-foreground text-xs/5 md:pl-27">
                  ⋯ {hunk.heading}
                </p>
              )}
              <HunkView hunk={hunk} path={path} onComment={mayComment ? startComment : undefined} below={below} />
            </Fragment>
          ))}
          {cut && <Remark>A file's diff is shown up to 5,000 lines or 1 MB. Get the branch for the rest.</Remark>}
        </>
      )}
    </QueryBoundary>
  );
}
