import { useQuery } from "@tanstack/react-query";
import { ChevronRight, CircleCheck, CircleX, Paperclip } from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import { QueryBoundary } from "@/components/common/states";
import { TerminalText } from "@/components/transcript/terminal-text";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import type { CheckResult } from "@/core/checks";
import { formatDuration, pluralise } from "@/core/format";
import { jobPath } from "@/core/page-paths";
import { downloads } from "@/lib/downloads";
import { useTRPC } from "@/lib/trpc";
import { cn } from "@/lib/utils";
import type { JobEvidence } from "@/server/evidence/job-evidence";
import { hasFailed } from "./job-look";

const SHOWN_LINES = 60;
const SHOWN_LINE_CHARS = 500;

export function CheckResults({ job }: { job: JobEvidence }) {
  return (
    <ul className="divide-y overflow-clip rounded-lg border">
      {job.checks.map((check) => (
        <CheckRow key={check.name} job={job} check={check} />
      ))}
    </ul>
  );
}

function CheckRow({ job, check }: { job: JobEvidence; check: CheckResult }) {
  const failed = hasFailed(check);
  const [open, setOpen] = useState(failed);
  const Icon = failed ? CircleX : CircleCheck;
  const tone = !failed ? "text-status-success" : check.advisory ? "text-status-attention" : "text-status-danger";
  return (
    <li>
      <button
        type="button"
        aria-expanded={open}
        className="flex min-h-10 w-full items-center gap-2.5 px-3 text-left -outline-offset-2 hover:bg-sidebar"
        onClick={() => setOpen(!open)}
      >
        <Icon role="img" aria-label={failed ? "Failed" : "Passed"} className={cn("size-4 shrink-0", tone)} />
        <span className={cn("truncate", check.name === check.command && "font-mono text-xs")}>{check.name}</span>
        {check.outcome === "flaky" && (
          <Badge variant="attention" title="It failed, then passed on the same commit">
            flaky
          </Badge>
        )}
        {check.outcome === "timeout" && <Badge variant="danger">timed out</Badge>}
        {check.advisory && (
          <Badge variant="outline" title="It never blocks a landing">
            advisory
          </Badge>
        )}
        <span className="ml-auto shrink-0 text-muted-foreground text-xs tabular-nums">
          {check.outcome === "failed" && check.exitCode !== null && `exit ${check.exitCode} · `}
          {formatDuration(check.durationMs)}
        </span>
        <ChevronRight className={cn("size-3.5 shrink-0 text-muted-foreground", open && "rotate-90")} />
      </button>
      {open && <CheckOutput job={job} check={check} />}
      {check.files.length > 0 && (
        <div className={cn("flex flex-wrap gap-1.5 px-3 pb-2.5 md:pl-9.5", open && "border-t pt-2.5")}>
          {check.files.map(({ index, path, bytes }) => (
            <Button key={index} variant="outline" size="sm" className="max-w-full font-normal" asChild>
              <a href={downloads.evidence(job.id, index)} download>
                <Paperclip className="text-muted-foreground" />
                <span className="truncate">{path}</span>
                <span className="text-muted-foreground">{Math.ceil(bytes / 1024).toLocaleString("en")} KB</span>
              </a>
            </Button>
          ))}
        </div>
      )}
    </li>
  );
}

function CheckOutput({ job, check }: { job: JobEvidence; check: CheckResult }) {
  const count = Math.min(check.lineCount, SHOWN_LINES);
  const from = check.firstLine + check.lineCount - count;
  const output = useQuery(
    useTRPC().log.lines.queryOptions({ jobId: job.id, from, count: Math.max(count, 1) }, { staleTime: "static" }),
  );
  return (
    <div className="border-t bg-sidebar px-3 py-2 md:pl-9.5">
      {count < check.lineCount && (
        <Link
          href={jobPath(job.runId, job.id, check.firstLine)}
          className="text-muted-foreground text-xs underline underline-offset-2"
        >
          {pluralise(check.lineCount - count, "earlier line")}
        </Link>
      )}
      <QueryBoundary query={output}>
        {({ lines }) =>
          count === 0 ? (
            <p className="text-muted-foreground text-xs">It printed nothing.</p>
          ) : (
            <TerminalText text={lines.map(({ text }) => text).join("\n")} firstChars={SHOWN_LINES * SHOWN_LINE_CHARS} />
          )
        }
      </QueryBoundary>
    </div>
  );
}
