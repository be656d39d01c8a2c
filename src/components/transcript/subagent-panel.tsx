import { useQuery } from "@tanstack/react-query";
import { CircleCheck, CircleStop, CircleX, LoaderCircle } from "lucide-react";
import { useMemo, useSyncExternalStore } from "react";
import { QueryBoundary } from "@/components/common/states";
import { Elapsed } from "@/components/common/time";
import { ToggleGroup, ToggleGroupItem } from "@/components/ui/toggle-group";
import { pluralise } from "@/core/format";
import { type RouterOutputs, useTRPCClient } from "@/lib/trpc";
import { useRefetchOn } from "@/lib/use-refetch-on";
import { cn } from "@/lib/utils";
import { DETAIL_LEVELS, type DetailLevel } from "./rows";
import { buildSubagentTree, type Subagent } from "./subagent-tree";
import type { Log } from "./use-log";

const GROWTH_PAUSE_MS = 300;
const MAX_STEPS = 50;

interface TreeProps {
  detail: DetailLevel;
  isLive: boolean;
  onShowLine: (line: number) => void;
}

interface SubagentPanelProps extends TreeProps {
  jobId: string;
  log: Log;
  onDetail: (detail: DetailLevel) => void;
}

export function SubagentPanel({ jobId, log, onDetail, ...tree }: SubagentPanelProps) {
  const { transcript } = useTRPCClient();
  const scan = useQuery({
    queryKey: ["subagents", jobId],
    structuralSharing: false,
    async queryFn({ client, queryKey }) {
      type Scan = RouterOutputs["transcript"]["subagents"];
      let known = client.getQueryData<Scan>(queryKey);
      do {
        const next: Scan = await transcript.subagents.query({ jobId, fromLine: known?.nextLine ?? 0 });
        known = { ...next, marks: [...(known?.marks ?? []), ...next.marks] };
      } while (!known.atEnd);
      return known;
    },
  });
  useRefetchOn(
    scan,
    useSyncExternalStore(log.view.subscribe, () => log.store.lineCount),
    GROWTH_PAUSE_MS,
  );
  const roots = useMemo(() => buildSubagentTree(scan.data?.marks ?? []), [scan.data]);
  return (
    <aside
      aria-label="Subagents"
      className="flex shrink-0 flex-col max-md:max-h-56 max-md:border-b md:w-80 md:border-l"
    >
      <div className="p-3 pb-1">
        <ToggleGroup
          type="single"
          aria-label="Level of detail"
          className="w-full"
          value={tree.detail}
          onValueChange={(level: DetailLevel | "") => level && onDetail(level)}
        >
          {DETAIL_LEVELS.map((level) => (
            <ToggleGroupItem key={level} value={level} className="flex-1 justify-center capitalize">
              {level}
            </ToggleGroupItem>
          ))}
        </ToggleGroup>
      </div>
      <div className="min-h-0 flex-1 overflow-y-auto p-2">
        <QueryBoundary query={scan}>
          {() =>
            roots.length > 0 ? (
              <Branches subagents={roots} {...tree} />
            ) : (
              <p className="p-1 text-muted-foreground">The agent has started no subagent.</p>
            )
          }
        </QueryBoundary>
      </div>
    </aside>
  );
}

function Branches({ subagents, ...tree }: TreeProps & { subagents: Subagent[] }) {
  return (
    <ul>
      {subagents.map((subagent) => (
        <Branch key={subagent.id} subagent={subagent} {...tree} />
      ))}
    </ul>
  );
}

function lookOf({ failed, endedAt }: Subagent, isLive: boolean) {
  if (failed) return { Icon: CircleX, label: "Failed", className: "text-status-danger" };
  if (endedAt !== null) return { Icon: CircleCheck, label: "Ended", className: "text-status-success" };
  if (isLive) return { Icon: LoaderCircle, label: "Running", className: "animate-spin text-status-running" };
  return { Icon: CircleStop, label: "Cut short", className: "text-status-muted" };
}

function Branch({ subagent, ...tree }: TreeProps & { subagent: Subagent }) {
  const { detail, isLive, onShowLine } = tree;
  const { Icon, label, className } = lookOf(subagent, isLive);
  const toolCalls = subagent.steps.filter(({ kind }) => kind === "tool").length;
  const steps = subagent.steps.filter(
    ({ kind }) => detail === "everything" || (detail === "messages" && kind === "message"),
  );
  const row = "w-full rounded-md px-1.5 py-1 text-left hover:bg-accent";
  return (
    <li>
      <button type="button" className={cn(row, "flex gap-2")} onClick={() => onShowLine(subagent.line)}>
        <Icon role="img" aria-label={label} className={cn("mt-[3px] size-3.5 shrink-0", className)} />
        <span className="min-w-0">
          <span className="block truncate font-medium">{subagent.description || "Subagent"}</span>
          <span className="text-muted-foreground text-xs">
            {/* Some agents do not report a subagent's tool calls, so none seen is not none made. */}
            {toolCalls > 0 ? pluralise(toolCalls, "tool call") : label}
            {(isLive || subagent.endedAt !== null) && (
              <Elapsed className="before:content-['_·_']" since={subagent.startedAt} until={subagent.endedAt} />
            )}
          </span>
        </span>
      </button>
      <div className="ml-3 border-l pl-2">
        {steps.slice(-MAX_STEPS).map(({ kind, line, text }) => (
          <button
            key={`${line} ${text}`}
            type="button"
            className={cn(row, "block truncate text-muted-foreground text-xs", kind === "tool" && "font-mono")}
            onClick={() => onShowLine(line)}
          >
            {text.trim() || "(empty)"}
          </button>
        ))}
        {subagent.children.length > 0 && <Branches subagents={subagent.children} {...tree} />}
      </div>
    </li>
  );
}
