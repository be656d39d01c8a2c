import { useMutation, useQuery } from "@tanstack/react-query";
import { ChevronDown, ListChecks } from "lucide-react";
import Link from "next/link";
import { ScrollRegion } from "@/components/common/scroll-region";
import { QueryBoundary } from "@/components/common/states";
import { useRun } from "@/components/run/run-context";
import { Button } from "@/components/ui/button";
import {
  DropdownMenu,
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuTrigger,
} from "@/components/ui/dropdown-menu";
import { jobPath } from "@/core/page-paths";
import { isSettled } from "@/core/statuses";
import { describeOrigin, routeName } from "@/core/workflow/describe";
import { diagramOf } from "@/core/workflow/diagram";
import { findStep, STOP_ERROR, STOP_OK } from "@/core/workflow/schema";
import { type RouterOutputs, useTRPC } from "@/lib/trpc";
import { useMay } from "@/lib/use-may";
import { useRefetchOn } from "@/lib/use-refetch-on";
import type { RunDetail } from "@/protocol/views";
import { WorkflowDiagram } from "./workflow-diagram";

type RunWorkflowView = RouterOutputs["workflow"]["ofRun"];

const BURST_MS = 300;

function marksOf({ run, stories }: RunDetail, { walk }: RunWorkflowView): Map<string, string> {
  if (run.status === "completed") return new Map([[STOP_OK, "Reached"]]);
  const marks = new Map<string, string>(walk?.chosen ? [[walk.chosen, "Chosen"]] : []);
  const underWay = stories.filter(({ status }) => (walk ? !isSettled(status) : status === "running"));
  for (const { step, status, key } of underWay) {
    const count = underWay.filter((other) => other.step === step).length;
    const word =
      status === "running" ? "Running" : status === "checking" ? "Checking" : status === "failed" ? "Failed" : "Here";
    marks.set(step, count > 1 ? `${count} stories` : walk ? word : key);
  }
  return marks;
}

function StepControls({ workflow, walk }: RunWorkflowView) {
  const trpc = useTRPC();
  const run = useRun().run.id;
  const setStep = useMutation(trpc.workflow.setStep.mutationOptions());
  const apply = useMutation(trpc.workflow.applyChecklists.mutationOptions());
  if (!useMay("run:control") || !walk) return null;
  const next = findStep(workflow, walk.step)?.fallback;
  const steps = diagramOf(workflow).nodes.filter((id) => findStep(workflow, id));
  return (
    <div className="flex flex-wrap gap-2">
      {next && next !== walk.step && next !== STOP_ERROR && !walk.isOver && (
        <Button variant="outline" size="sm" disabled={setStep.isPending} onClick={() => setStep.mutate({ run })}>
          Advance to {routeName(next)}
        </Button>
      )}
      <DropdownMenu>
        <DropdownMenuTrigger asChild>
          <Button variant="outline" size="sm">
            Set step
            <ChevronDown />
          </Button>
        </DropdownMenuTrigger>
        <DropdownMenuContent align="end">
          {[...steps, ...(walk.isOver ? [] : [STOP_OK])].map((step) => (
            <DropdownMenuItem key={step} onSelect={() => setStep.mutate({ run, step })}>
              {findStep(workflow, step)?.title ?? "Done"}
            </DropdownMenuItem>
          ))}
        </DropdownMenuContent>
      </DropdownMenu>
      {workflow.checklists && (
        <DropdownMenu>
          <DropdownMenuTrigger asChild>
            <Button variant="outline" size="sm">
              <ListChecks />
              Add checklist
            </Button>
          </DropdownMenuTrigger>
          <DropdownMenuContent align="end">
            {workflow.checklists.lists.map(({ name, title, items }) => (
              <DropdownMenuItem
                key={name}
                title={items.join("\n")}
                disabled={walk.checklists.includes(name)}
                onSelect={() => apply.mutate({ run, names: [name] })}
              >
                {title} ({walk.checklists.includes(name) ? "added" : items.length})
              </DropdownMenuItem>
            ))}
          </DropdownMenuContent>
        </DropdownMenu>
      )}
    </div>
  );
}

function Events() {
  const { run } = useRun();
  const query = useQuery(useTRPC().workflow.events.queryOptions({ run: run.id }));
  useRefetchOn(query, run.version, BURST_MS);
  return (
    <section aria-label="Events" className="min-w-56 flex-1">
      <QueryBoundary query={query}>
        {(iterations) => (
          <ol className="grid grid-cols-1 gap-3">
            {iterations.length === 0 && <li className="text-muted-foreground">No iteration has started yet.</li>}
            {iterations.map(({ jobId, number, step, summary, events }) => (
              <li key={jobId} className="wrap-anywhere grid grid-cols-1 gap-0.5">
                <Link href={jobPath(run.id, jobId)} prefetch={false} className="w-fit font-medium hover:underline">
                  {number}. {step}
                </Link>
                {events.map(({ event, body }, index) => (
                  <p key={index} className="line-clamp-4 text-xs">
                    <code className="rounded-sm bg-muted px-1 py-0.5">{event}</code> {body}
                  </p>
                ))}
                <p className="text-muted-foreground text-xs">{summary ?? "Under way."}</p>
              </li>
            ))}
          </ol>
        )}
      </QueryBoundary>
    </section>
  );
}

/** The workflow as the run started with it, the step that it is at, and what each iteration emitted. */
export default function RunWorkflow() {
  const detail = useRun();
  const query = useQuery(useTRPC().workflow.ofRun.queryOptions({ run: detail.run.id }));
  // A story loop's own state comes with the run's stories.
  useRefetchOn(query, detail.workflow.isStoryLoop || detail.run.version, BURST_MS);
  return (
    <QueryBoundary query={query}>
      {(view) => (
        <ScrollRegion aria-label="Workflow" className="grid grid-cols-1 content-start gap-4 p-4 md:px-6">
          <div className="flex flex-wrap items-center justify-between gap-2">
            <p className="wrap-anywhere min-w-0">
              <span className="font-medium font-mono">{view.workflow.id}</span>{" "}
              <span className="text-muted-foreground text-xs">{describeOrigin(view.workflow.origin)}</span>
            </p>
            <StepControls {...view} />
          </div>
          <div className="flex flex-wrap gap-x-6 gap-y-5">
            <div className="w-80 max-w-full">
              <WorkflowDiagram workflow={view.workflow} marks={marksOf(detail, view)} />
            </div>
            {view.walk && <Events />}
          </div>
        </ScrollRegion>
      )}
    </QueryBoundary>
  );
}
