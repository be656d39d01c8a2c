import { useUrlState } from "@/lib/url-state";
import { useDebounced } from "@/lib/use-debounced";
import type { AuditFilter } from "@/protocol/audit";

export const FILTER_PARAMETERS = ["q", "project", "run", "action", "actor", "from", "to"] as const;

/** The start of a day, or of one so many days later, where the reader is. */
function startOf(day: string | null, laterBy: number): string | undefined {
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + laterBy);
  return date.getFullYear() > 1000 && date.getFullYear() < 9999 ? date.toISOString() : undefined;
}

/** The filter that the address holds. */
export function useAuditFilter(projectId: string | undefined): AuditFilter {
  const [params] = useUrlState();
  return {
    search: useDebounced(params.get("q")?.trim() ?? "", 200) || undefined,
    projectId: projectId ?? params.get("project") ?? undefined,
    run: params.get("run") ?? undefined,
    action: params.get("action") ?? undefined,
    actor: params.get("actor") ?? undefined,
    since: startOf(params.get("from"), 0),
    until: startOf(params.get("to"), 1),
  };
}
