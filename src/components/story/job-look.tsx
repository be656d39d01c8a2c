import {
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleEllipsis,
  CircleStop,
  CircleX,
  LoaderCircle,
  type LucideIcon,
  MessageCircleQuestion,
} from "lucide-react";
import { TONE_TEXT, type Tone } from "@/components/common/status";
import { Badge } from "@/components/ui/badge";
import type { CheckResult } from "@/core/checks";
import type { IterationOutcome } from "@/core/statuses";
import { cn } from "@/lib/utils";
import type { JobEvidence } from "@/server/evidence/job-evidence";

type Look = [label: string, tone: Tone, icon: LucideIcon];

const OUTCOMES: Record<IterationOutcome, Look> = {
  claimed: ["Claimed done", "success", CircleCheck],
  unfinished: ["Unfinished", "muted", CircleEllipsis],
  asked: ["Asked a question", "attention", MessageCircleQuestion],
  routed: ["Step ended", "success", CircleCheck],
  reviewed: ["Criteria met", "success", CircleCheck],
  error: ["Failed", "danger", CircleX],
  timeout: ["Timed out", "danger", CircleX],
  idle: ["Went silent", "danger", CircleX],
  cancelled: ["Cancelled", "muted", CircleStop],
  fault: ["Interrupted", "attention", CircleAlert],
};

export function isLive({ status }: JobEvidence): boolean {
  return status === "queued" || status === "running";
}

export function hasFailed({ outcome }: CheckResult): boolean {
  return outcome === "failed" || outcome === "timeout";
}

function lookOf({ status, iteration, checks, fault }: JobEvidence): Look {
  if (status === "queued") return ["Queued", "muted", CircleDashed];
  if (status === "running") return ["Running", "running", LoaderCircle];
  if (iteration?.outcome === "reviewed") {
    if (!iteration.verdicts) return ["No verdict", "attention", CircleAlert];
    if (iteration.verdicts.some(({ met }) => !met)) return ["Criteria not met", "danger", CircleX];
  }
  if (iteration?.outcome) return OUTCOMES[iteration.outcome];
  if (status === "cancelled") return OUTCOMES.cancelled;
  if (status === "lost" || fault) return OUTCOMES.fault;
  return checks.some((check) => hasFailed(check) && !check.advisory)
    ? OUTCOMES.error
    : ["Passed", "success", CircleCheck];
}

export function JobIcon({ job }: { job: JobEvidence }) {
  const [label, tone, Icon] = lookOf(job);
  const classes = cn(
    "size-3.5 shrink-0",
    TONE_TEXT[tone],
    tone === "running" && "animate-spin [animation-duration:2s]",
  );
  return <Icon role="img" aria-label={label} className={classes} />;
}

export function JobBadge({ job }: { job: JobEvidence }) {
  const [label, tone] = lookOf(job);
  return <Badge variant={tone}>{label}</Badge>;
}

/** Why it ended, in a sentence. */
export function jobSummary({ iteration, fault, checks }: JobEvidence): string | null {
  const failed = checks.filter(hasFailed).map(({ name, advisory }) => (advisory ? `${name} (advisory)` : name));
  const ofChecks =
    failed.length > 0
      ? `Failed: ${failed.join(", ")}`
      : checks.length > 0 && `Passed: ${checks.map(({ name }) => name).join(", ")}`;
  return iteration?.summary ?? fault ?? (ofChecks || null);
}

export function jobKindName({ kind, hook, iteration }: JobEvidence): string {
  if (kind === "checks") return hook ?? "Checks";
  return iteration?.step === "review" ? "Review" : "Iteration";
}

/** A story's iterations are numbered within the story. */
export function jobNames(jobs: JobEvidence[]): Map<JobEvidence, string> {
  let count = 0;
  return new Map(
    jobs.map((job) => {
      const name = jobKindName(job);
      return [job, name === "Iteration" && job.iteration ? `${name} ${++count}` : name];
    }),
  );
}
