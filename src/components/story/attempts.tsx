import Link from "next/link";
import { Elapsed } from "@/components/common/time";
import { Button } from "@/components/ui/button";
import { jobPath } from "@/core/page-paths";
import type { JobEvidence } from "@/server/evidence/job-evidence";
import { describeCost } from "./describe-cost";
import { JobIcon, jobNames, jobSummary } from "./job-look";

/** Each iteration, review and round of checks, with why it ended. */
export function Attempts({ jobs }: { jobs: JobEvidence[] }) {
  const names = jobNames(jobs);
  return (
    <ol className="divide-y rounded-lg border">
      {jobs.map((job) => {
        const path = jobPath(job.runId, job.id);
        const { iteration } = job;
        const links = [
          { label: iteration ? "Transcript" : "Output", href: path },
          ...(iteration ? [{ label: "Prompt", href: `${path}?tab=prompt` }] : []),
          ...(iteration?.snapshot ? [{ label: "Diff", href: `${path}?tab=changes` }] : []),
        ];
        return (
          <li key={job.id} className="flex flex-wrap items-start gap-x-2.5 py-2.5 pr-1.5 pl-3">
            <span className="grid h-5 w-4 place-items-center">
              <JobIcon job={job} />
            </span>
            <div className="min-w-0 flex-1 basis-64">
              <p className="flex items-baseline gap-2">
                <span className="font-medium">{names.get(job)}</span>
                <span className="text-muted-foreground text-xs tabular-nums">
                  {job.startedAt === null ? (
                    "waiting for a slot"
                  ) : (
                    <Elapsed since={job.startedAt} until={job.endedAt} />
                  )}
                  {[iteration?.profile, describeCost(job)].map((fact) => fact && ` · ${fact}`).join("")}
                </span>
              </p>
              <p className="wrap-anywhere line-clamp-3 text-muted-foreground">{jobSummary(job)}</p>
            </div>
            <div className="-my-1 flex max-md:-mb-2 max-md:ml-4 max-md:basis-full">
              {links.map(({ label, href }) => (
                <Button key={label} variant="ghost" size="sm" asChild>
                  <Link href={href} prefetch={false} aria-label={`${label} of ${names.get(job)}`}>
                    {label}
                  </Link>
                </Button>
              ))}
            </div>
          </li>
        );
      })}
    </ol>
  );
}
