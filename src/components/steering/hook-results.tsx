import { useQuery } from "@tanstack/react-query";
import { useRun } from "@/components/run/run-context";
import { JobIcon } from "@/components/story/job-look";
import { Button } from "@/components/ui/button";
import { useTRPC } from "@/lib/trpc";
import { useRefetchOn } from "@/lib/use-refetch-on";

/** The hooks that ran as jobs of their own. onIteration's output opens its iteration's. */
export function HookResults({ onSelect }: { onSelect: (jobId: string) => void }) {
  const { run, settings } = useRun();
  const { hooksEnabled, hookOnStart, hookOnComplete, hookOnFailure } = settings;
  const enabled = hooksEnabled && [hookOnStart, hookOnComplete, hookOnFailure].flat().length > 0;
  return enabled && <Hooks runId={run.id} onSelect={onSelect} />;
}

function Hooks({ runId, onSelect }: { runId: string; onSelect: (jobId: string) => void }) {
  const { run } = useRun();
  const query = useQuery(useTRPC().evidence.base.queryOptions({ run: runId }));
  useRefetchOn(query, run.version);
  const jobs = query.data?.filter(({ hook, startedAt }) => hook && startedAt !== null) ?? [];
  if (jobs.length === 0) return null;
  return (
    <section aria-label="Hooks" className="flex flex-wrap items-center gap-1 px-4 pb-2 text-xs md:px-6">
      <h2 className="mr-1 text-muted-foreground">Hooks</h2>
      {jobs.map((job) => (
        <Button key={job.id} variant="ghost" size="sm" className="px-2" onClick={() => onSelect(job.id)}>
          <JobIcon job={job} />
          {job.hook}
        </Button>
      ))}
    </section>
  );
}
