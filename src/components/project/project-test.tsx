import { useMutation, useQuery } from "@tanstack/react-query";
import { FlaskConical } from "lucide-react";
import Link from "next/link";
import { FormError } from "@/components/common/field";
import { IfMay } from "@/components/common/if-may";
import { Notice, Section } from "@/components/common/section";
import { EmptyState, QueryBoundary } from "@/components/common/states";
import { RunStatusIcon } from "@/components/common/status";
import { RelativeTime } from "@/components/common/time";
import { BlockedHosts } from "@/components/run/blocked-hosts";
import { CheckResults } from "@/components/story/check-results";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { jobPath } from "@/core/page-paths";
import { isAtRest } from "@/core/statuses";
import { useSocketEvent } from "@/lib/socket";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";

type Report = NonNullable<RouterOutputs["project"]["test"]>;

function headline({ status, reason }: Report["run"]): string {
  if (status === "completed") return "The project works in the sandbox.";
  return reason ?? "Running the set-up, the services and the checks…";
}

function TestReport({ report: { run, job, notices, missingTools } }: { report: Report }) {
  return (
    <>
      <Card className="flex flex-wrap items-center gap-x-2.5 gap-y-1 px-3 py-2.5">
        <RunStatusIcon status={run.status} />
        <p role="status" className="wrap-anywhere min-w-0 flex-1 basis-56 font-medium">
          {headline(run)}
        </p>
        <span className="font-mono text-muted-foreground text-xs">{run.baseCommit.slice(0, 7)}</span>
        <RelativeTime at={run.createdAt} className="text-muted-foreground text-xs" />
        {job?.startedAt && (
          <Button variant="outline" size="sm" asChild>
            <Link href={jobPath(run.id, job.id)} prefetch={false}>
              Output
            </Link>
          </Button>
        )}
      </Card>
      <BlockedHosts runId={run.id} className="rounded-lg border px-3" />
      {missingTools.map(({ name, fix }) => (
        <Notice key={name} warning>
          <code className="font-medium text-xs">{name}</code> is missing. {fix}
        </Notice>
      ))}
      {notices.map((notice) => (
        <Notice key={notice}>{notice}</Notice>
      ))}
      {job && job.checks.length > 0 && <CheckResults key={job.id} job={job} />}
    </>
  );
}

export function ProjectTest({ projectId }: { projectId: string }) {
  const trpc = useTRPC();
  const latest = useQuery(trpc.project.test.queryOptions({ projectId }));
  const start = useMutation(
    trpc.project.startTest.mutationOptions({ meta: { inlineError: true }, onSuccess: () => latest.refetch() }),
  );
  const stop = useMutation(trpc.run.stop.mutationOptions());
  useSocketEvent("run:changed", ({ run }) => {
    if (run.projectId === projectId && run.agent === "command" && run.iterations === 0) void latest.refetch();
  });
  const active = latest.data && !isAtRest(latest.data.run.status) ? latest.data.run.id : null;
  return (
    <Section
      title="Test"
      description="Runs the set-up, the services and the checks on a worker. No model is used."
      actions={
        active ? (
          <IfMay permission="run:control">
            <Button variant="outline" onClick={() => stop.mutate({ run: active, force: true })}>
              Stop the test
            </Button>
          </IfMay>
        ) : (
          <IfMay permission="run:start">
            <Button variant="outline" disabled={start.isPending} onClick={() => start.mutate({ projectId })}>
              <FlaskConical />
              Test this project
            </Button>
          </IfMay>
        )
      }
    >
      <FormError error={start.error} />
      <QueryBoundary query={latest}>
        {(report) =>
          report ? (
            <TestReport report={report} />
          ) : (
            <Card>
              <EmptyState
                icon={FlaskConical}
                title="Not tested yet"
                description="Find missing tools and blocked hosts before a run pays for them."
              />
            </Card>
          )
        }
      </QueryBoundary>
    </Section>
  );
}
