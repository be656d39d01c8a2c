import { Search } from "lucide-react";
import { useMemo, useRef, useState } from "react";
import { useCommands } from "@/components/commands/use-commands";
import { storyLook } from "@/components/common/status";
import { Input } from "@/components/ui/input";
import { Select, SelectContent, SelectItem, SelectTrigger, SelectValue } from "@/components/ui/select";
import { useUrlState } from "@/lib/url-state";
import type { StoryView } from "@/protocol/views";
import { useRun } from "./run-context";

/** No path in a repository starts with a slash. */
const ALL_PRDS = "/";

/** The run's stories that the scope and the words in the address let through. */
export function useFilteredStories(): StoryView[] {
  const { stories } = useRun();
  const [url] = useUrlState();
  const [scope, words] = [url.get("prd"), url.get("q")?.trim().toLowerCase()];
  return useMemo(() => {
    if (!scope && !words) return stories;
    return stories.filter(({ key, title, labels, status, proof, prdPath }) => {
      const text = [key, title, ...labels, storyLook(status, proof).label].join(" ").toLowerCase();
      return (!scope || prdPath === scope) && text.includes(words ?? "");
    });
  }, [stories, scope, words]);
}

export function StoryFilter() {
  const { prds } = useRun();
  const [url, setUrl] = useUrlState();
  const [scopeOpen, setScopeOpen] = useState(false);
  const input = useRef<HTMLInputElement>(null);
  const hasScopes = prds.length > 1;
  useCommands([
    { id: "run.filter", group: "Run", label: "Filter the stories", keys: "/", run: () => input.current?.select() },
    ...(hasScopes
      ? [{ id: "run.scope", group: "Run", label: "Choose a PRD to show", keys: "f", run: () => setScopeOpen(true) }]
      : []),
  ]);
  return (
    <div className="flex h-10 shrink-0 items-center gap-2 border-b px-4 max-md:h-11 md:px-6">
      <Search className="size-4 shrink-0 p-px text-muted-foreground" />
      <Input
        ref={input}
        aria-label="Filter the stories"
        placeholder="Filter by id, title, label or status"
        className="h-7 flex-1 border-0 bg-transparent px-0.5 focus-visible:outline-0"
        defaultValue={url.get("q") ?? ""}
        onChange={(event) => setUrl({ q: event.target.value })}
        onKeyDown={(event) => event.key === "Escape" && event.currentTarget.blur()}
      />
      {hasScopes && (
        <Select
          open={scopeOpen}
          onOpenChange={setScopeOpen}
          value={url.get("prd") ?? ALL_PRDS}
          onValueChange={(path) => setUrl({ prd: path === ALL_PRDS ? null : path })}
        >
          <SelectTrigger aria-label="Scope" className="h-7 w-auto max-w-44 text-xs">
            <SelectValue />
          </SelectTrigger>
          <SelectContent align="end">
            <SelectItem value={ALL_PRDS}>All PRDs</SelectItem>
            {prds.map(({ name, path }) => (
              <SelectItem key={path} value={path}>
                {prds.filter((prd) => prd.name === name).length > 1 ? path : name}
              </SelectItem>
            ))}
          </SelectContent>
        </Select>
      )}
    </div>
  );
}
