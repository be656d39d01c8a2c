import { useMutation, useQuery } from "@tanstack/react-query";
import { GitMerge, GitPullRequest, GitPullRequestClosed, GitPullRequestDraft, RefreshCw } from "lucide-react";
import { toast } from "sonner";
import { IfMay } from "@/components/common/if-may";
import { useRun } from "@/components/run/run-context";
import { Button } from "@/components/ui/button";
import { describePullState, type PullRequestView } from "@/core/forge/pull-request";
import { useTRPC } from "@/lib/trpc";
import { cn } from "@/lib/utils";

function lookOf({ state, isDraft, ci }: PullRequestView) {
  if (state === "merged") return { Icon: GitMerge, tone: "text-status-success" };
  if (state === "closed" || state === "superseded")
    return { Icon: GitPullRequestClosed, tone: "text-muted-foreground" };
  const Icon = isDraft || state === "pending" ? GitPullRequestDraft : GitPullRequest;
  if (ci === "failed") return { Icon, tone: "text-status-danger" };
  return { Icon, tone: Icon === GitPullRequest ? "text-status-success" : "text-muted-foreground" };
}

export function RunPullRequest() {
  const { run, settings } = useRun();
  const { forge } = useTRPC();
  const { data: pull } = useQuery(forge.pullRequest.queryOptions({ run: run.id }, { enabled: settings.pullRequest }));
  const refresh = useMutation(forge.refresh.mutationOptions({ onSuccess: () => toast("The forge is being asked.") }));
  if (!pull) return null;
  const { Icon, tone } = lookOf(pull);
  return (
    <section aria-label="Pull request" className="flex items-start gap-2 border-b px-4 py-1.5 md:px-6">
      <Icon className={cn("mt-1.5 size-4 shrink-0", tone)} />
      <div className="wrap-anywhere min-w-0 flex-1 py-1">
        {pull.url ? (
          <a href={pull.url} target="_blank" rel="noreferrer" className="font-medium underline underline-offset-2">
            Pull request #{pull.number}
          </a>
        ) : (
          <span className="font-medium">Pull request</span>
        )}
        <span className="text-muted-foreground">
          {" "}
          for <code className="text-xs">{pull.base}</code>: {describePullState(pull)}
        </span>
        {pull.trouble && <p className="text-status-attention text-xs/5">{pull.trouble}</p>}
      </div>
      {pull.state !== "merged" && (
        <IfMay permission="run:control" projectId={run.projectId}>
          <Button
            variant="ghost"
            size="icon-sm"
            aria-label="Ask the forge now"
            title="Ask the forge now"
            disabled={refresh.isPending}
            onClick={() => refresh.mutate({ run: run.id })}
          >
            <RefreshCw />
          </Button>
        </IfMay>
      )}
    </section>
  );
}
