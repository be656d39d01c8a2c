import { useMutation } from "@tanstack/react-query";
import Link from "next/link";
import { Notice } from "@/components/common/section";
import { Button } from "@/components/ui/button";
import { runPath } from "@/core/page-paths";
import { useTRPC } from "@/lib/trpc";
import { type StoredPrd, useNamedRun, useRefreshPrd } from "./use-prd-edit";

/** Which runs take the edits that are made here, and which are behind. */
export function RunNotices({ prd, mayEdit }: { prd: StoredPrd; mayEdit: boolean }) {
  const named = useNamedRun(prd);
  const updating = useMutation(useTRPC().prd.updateRun.mutationOptions({ onSettled: useRefreshPrd() }));
  return prd.runs.map((run, index) => {
    const isBehind = run.version < prd.version;
    const couldGoOn = index === 0 && run.status !== "completed" && isBehind;
    if (!run.isGoing && run !== named && !couldGoOn) return null;
    const following = run.isGoing
      ? "takes each edit at once."
      : "has ended, but takes each edit. It goes on if that gives it work, unless it was stopped.";
    return (
      <Notice key={run.id} warning={isBehind}>
        <div className="flex flex-wrap items-start justify-between gap-2">
          <p>
            The run{" "}
            <Link href={runPath(run.id)} className="font-medium underline underline-offset-2">
              {run.name}
            </Link>{" "}
            {isBehind ? `has version ${run.version}, and not the changes since.` : following}
          </p>
          {isBehind && mayEdit && (
            <Button
              variant="outline"
              size="sm"
              disabled={updating.isPending}
              onClick={() => updating.mutate({ prdId: prd.prdId, run: run.id })}
            >
              Bring it up to date
            </Button>
          )}
        </div>
      </Notice>
    );
  });
}
