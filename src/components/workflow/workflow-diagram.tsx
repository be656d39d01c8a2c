import { CircleCheck, CircleX, Repeat, ShieldCheck } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import { describeGuard, routeName, traitsOf } from "@/core/workflow/describe";
import { diagramOf, type Edge } from "@/core/workflow/diagram";
import { findStep, STOP_OK, type Workflow } from "@/core/workflow/schema";
import { cn } from "@/lib/utils";
import { type Arc, layOut } from "./diagram-layout";

const NODE = 52;
const GAP = 22;
const LANE = 14;
const CORNER = 6;
const MAX_SIDE = 84;

const LINES: Record<Edge["kind"], { dashes?: string; label: string }> = {
  fallback: { label: "by default" },
  event: { dashes: "5 3", label: "if the agent says so" },
  host: { dashes: "1.5 3", label: "on a guard or a conflict" },
};

/** Drawn for the right side; the left is its mirror image. Arcs leave below a box's middle, and arrive above it. */
function Arcs({ arcs, rows, isLeft }: { arcs: Arc[]; rows: number; isLeft?: boolean }) {
  const lanes = Math.max(0, ...arcs.map(({ lane }) => lane));
  const step = Math.min(LANE, MAX_SIDE / Math.max(lanes, 1));
  const middle = (row: number) => row * (NODE + GAP) + NODE / 2;
  return (
    <svg
      aria-hidden="true"
      width={lanes === 0 ? 0 : lanes * step + 10}
      height={rows * (NODE + GAP) - GAP}
      className={cn("shrink-0 fill-none stroke-muted-foreground", isLeft && "-scale-x-100")}
    >
      {arcs.map(({ from, to, kind, fromRow, toRow, lane }) => {
        const way = Math.sign(toRow - fromRow);
        const [x, start, end] = [lane * step + 8, middle(fromRow) + way * 9, middle(toRow) - way * 9];
        const bend = way * CORNER;
        return (
          <g key={`${from} ${to}`}>
            <path
              strokeDasharray={LINES[kind].dashes}
              d={`M0 ${start}H${x - CORNER}q${CORNER} 0 ${CORNER} ${bend}V${end - bend}q0 ${bend} ${-CORNER} ${bend}H1`}
            />
            <path d={`M6 ${end - 4}l-5 4l5 4`} />
          </g>
        );
      })}
    </svg>
  );
}

function Node({ workflow, id, edges, mark }: { workflow: Workflow; id: string; edges: Edge[]; mark?: string }) {
  const step = findStep(workflow, id);
  const needs = (step?.requires ?? []).map((path) => `Starts only with ${path}`);
  const rules = [...needs, ...(step?.guards ?? []).map((guard) => `Moves on only if ${describeGuard(guard)}`)];
  const End = id === STOP_OK ? CircleCheck : CircleX;
  return (
    <div
      style={{ height: NODE }}
      className={cn(
        "flex items-center gap-2 border bg-card px-3",
        step ? "rounded-md" : "rounded-full px-4",
        mark && "border-primary ring-1 ring-primary",
      )}
    >
      {!step && <End className={cn("size-4", id === STOP_OK ? "text-status-success" : "text-status-danger")} />}
      <div className="min-w-0 flex-1">
        <p className={cn("truncate font-medium", !step && "capitalize")}>{step?.title ?? routeName(id)}</p>
        {step && <p className="truncate text-muted-foreground text-xs">{[id, ...traitsOf(step)].join(" · ")}</p>}
      </div>
      {mark && <Badge variant="running">{mark}</Badge>}
      {rules.length > 0 && (
        <span role="img" aria-label={rules.join(". ")} title={rules.join("\n")}>
          <ShieldCheck className="size-3.5 text-muted-foreground" />
        </span>
      )}
      {edges.some(({ to }) => to === id) && (
        <span role="img" aria-label="May repeat" title="May repeat">
          <Repeat className="size-3.5 text-muted-foreground" />
        </span>
      )}
      {step && <span className="sr-only">Leads to {edges.map(({ to }) => routeName(to)).join(", ")}.</span>}
    </div>
  );
}

/** `marks` has a word for each step at which a run stands. */
export function WorkflowDiagram({ workflow, marks }: { workflow: Workflow; marks?: Map<string, string> }) {
  const { nodes, edges } = diagramOf(workflow);
  const { next, back, ahead } = layOut(nodes, edges);
  return (
    <div className="grid w-full max-w-sm grid-cols-1 content-start gap-4">
      <div className="flex">
        <Arcs arcs={back} rows={nodes.length} isLeft />
        <ol aria-label="Steps" className="grid min-w-0 flex-1 grid-cols-1" style={{ gap: GAP }}>
          {nodes.map((id) => {
            const down = next.find(({ from }) => from === id);
            return (
              <li key={id} aria-current={marks?.has(id) ? "step" : undefined} className="relative">
                <Node
                  workflow={workflow}
                  id={id}
                  edges={edges.filter(({ from }) => from === id)}
                  mark={marks?.get(id)}
                />
                {down && (
                  <svg
                    aria-hidden="true"
                    width={10}
                    height={GAP}
                    className="-ml-[5px] absolute left-1/2 fill-none stroke-muted-foreground"
                  >
                    <path strokeDasharray={LINES[down.kind].dashes} d={`M5 0V${GAP - 1}`} />
                    <path d={`M1 ${GAP - 6}l4 5l4 -5`} />
                  </svg>
                )}
              </li>
            );
          })}
        </ol>
        <Arcs arcs={ahead} rows={nodes.length} />
      </div>
      <p aria-hidden className="flex flex-wrap gap-x-4 gap-y-1 text-muted-foreground text-xs">
        {Object.entries(LINES)
          .filter(([kind]) => [...next, ...back, ...ahead].some((arc) => arc.kind === kind))
          .map(([kind, { dashes, label }]) => (
            <span key={kind} className="flex items-center gap-1.5">
              <svg aria-hidden="true" width={20} height={3} className="stroke-current">
                <path d="M0 1.5H20" strokeDasharray={dashes} />
              </svg>
              {label}
            </span>
          ))}
      </p>
    </div>
  );
}
