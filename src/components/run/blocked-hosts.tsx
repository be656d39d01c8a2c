import { useMutation, useQuery } from "@tanstack/react-query";
import { ShieldBan } from "lucide-react";
import { useState } from "react";
import { IfMay } from "@/components/common/if-may";
import { Button } from "@/components/ui/button";
import { useSocketEvent } from "@/lib/socket";
import { useTRPC } from "@/lib/trpc";
import { useRefetchOn } from "@/lib/use-refetch-on";
import { cn } from "@/lib/utils";

/** What the run's sandboxes asked for and did not get, each with the button that opens it. */
export function BlockedHosts({ runId, className }: { runId: string; className: string }) {
  const trpc = useTRPC();
  const blocked = useQuery(trpc.network.blocked.queryOptions({ run: runId }));
  const allow = useMutation(trpc.network.allow.mutationOptions({ onSuccess: () => blocked.refetch() }));
  const [newsVersion, setNewsVersion] = useState(0);
  useSocketEvent("run:changed", (change) => {
    const isNews = change.run.id === runId && change.activity.some(({ action }) => action.startsWith("network."));
    if (isNews) setNewsVersion(change.run.version);
  });
  useRefetchOn(blocked, newsVersion);
  if (!blocked.data?.hosts.length) return null;
  const { hosts, mayAllow } = blocked.data;
  return (
    <section
      aria-label="Blocked hosts"
      className={cn("flex shrink-0 flex-wrap items-center gap-x-6 gap-y-2 bg-status-attention/8 py-2.5", className)}
    >
      <p className="flex items-center gap-2.5">
        <ShieldBan className="size-4 shrink-0 text-status-attention" />
        <span>
          Blocked by the sandbox.{" "}
          <span className="text-muted-foreground">
            {mayAllow ? "A maintainer can allow a host for the whole project." : "This run has no network."}
          </span>
        </span>
      </p>
      <ul className="flex max-h-28 min-w-0 flex-wrap gap-x-5 gap-y-1.5 overflow-y-auto p-0.5 max-md:w-full md:ml-auto">
        {hosts.map(({ host, name }) => (
          <li key={host} className="flex min-w-0 items-center justify-between gap-2 max-md:w-full">
            <span className="wrap-anywhere text-xs">
              <code>{host}</code>
              {name && <span className="text-muted-foreground"> (internal address of {name})</span>}
            </span>
            {mayAllow && (
              <IfMay permission="project:configure">
                <Button
                  size="sm"
                  variant="outline"
                  aria-label={`Allow ${host}`}
                  disabled={allow.isPending}
                  onClick={() => allow.mutate({ run: runId, host })}
                >
                  Allow
                </Button>
              </IfMay>
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}
