import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { FileDiff as FileDiffIcon } from "lucide-react";
import { IfMay } from "@/components/common/if-may";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { useRun } from "@/components/run/run-context";
import { pluralise } from "@/core/format";
import { useTRPC } from "@/lib/trpc";
import { CommentBox } from "./comment-box";
import { CommentTray } from "./comment-tray";
import { placeId, versionOf } from "./comments";
import { FileDiff, LineCounts } from "./file-diff";
import { useComments } from "./use-comments";

interface CommitDiffProps {
  runId: string;
  /** The story that comments go to. Null: they become a new story. */
  storyKey: string | null;
  /** Left out: the first parent of `to`. */
  from?: string;
  to: string;
}

export default function CommitDiff({ runId, storyKey, from, to }: CommitDiffProps) {
  const options = useTRPC().diff.files.queryOptions({ run: runId, from, to }, { staleTime: "static" });
  const listing = useQuery({ ...options, placeholderData: keepPreviousData });
  const { prds, settings } = useRun();
  const isBookkeeping = ({ path }: { path: string }) =>
    path === settings.progressPath || prds.some((prd) => prd.path === path);
  const comments = useComments(runId, storyKey);
  const versions = new Set(listing.data?.files.map((file) => `${versionOf(file)} ${file.path}`));
  const elsewhere = comments.all.filter(({ version, path }) => !versions.has(`${version} ${path}`));
  return (
    <QueryBoundary query={listing}>
      {({ files, fileCount, added, removed }) => (
        <div className="flex min-w-0 flex-col gap-3">
          {fileCount === 0 ? (
            <EmptyState icon={FileDiffIcon} title="No file changed" />
          ) : (
            <p className="flex flex-wrap items-center gap-x-3 text-muted-foreground text-xs">
              {pluralise(fileCount, "file")}
              <LineCounts added={added} removed={removed} />
              <IfMay permission="run:control">
                <span className="md:ml-auto">Choose a line's number to comment on it.</span>
              </IfMay>
            </p>
          )}
          {files
            .toSorted((a, b) => Number(isBookkeeping(a)) - Number(isBookkeeping(b)))
            .map((file) => (
              <FileDiff
                key={file.path}
                runId={runId}
                file={file}
                comments={comments}
                startsFolded={isBookkeeping(file)}
              />
            ))}
          {fileCount > files.length && (
            <p className="text-muted-foreground">
              The first {pluralise(files.length, "file")} are listed. Get the branch to see them all.
            </p>
          )}
          {elsewhere.map((comment) => (
            <div key={placeId(comment)} className="grid grid-cols-1 gap-1.5 rounded-lg border bg-sidebar p-3">
              <p className="truncate text-muted-foreground text-xs">
                On another version of {comment.path}, line {comment.line}: <code>{comment.code}</code>
              </p>
              <CommentBox comment={comment} comments={comments} />
            </div>
          ))}
          <CommentTray runId={runId} storyKey={storyKey} comments={comments} />
        </div>
      )}
    </QueryBoundary>
  );
}
