import { ChevronDown, ChevronUp, Search as SearchIcon } from "lucide-react";
import { type KeyboardEvent, useRef } from "react";
import { useCommands } from "@/components/commands/use-commands";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/input";
import type { Search } from "./use-search";

function describe({ position, error }: Search): string {
  if (error) return "Search failed";
  if (!position) return "";
  if (position.count === 0) return position.more ? "Searching…" : "No match";
  return `${Math.min(position.index + 1, position.count)} of ${position.count}${position.more ? "+" : ""}`;
}

export function SearchBox({ search }: { search: Search }) {
  const input = useRef<HTMLInputElement>(null);
  useCommands([
    { id: "log.search", group: "Transcript", label: "Search the log", keys: "/", run: () => input.current?.select() },
  ]);
  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Enter") search.step(event.shiftKey ? -1 : 1);
    if (event.key === "Escape") input.current?.blur();
  }
  return (
    <search className="flex min-w-0 flex-1 basis-40 items-center gap-1">
      <div className="relative min-w-0 flex-1 md:max-w-72">
        <SearchIcon className="absolute top-1/2 left-2 size-3.5 -translate-y-1/2 text-muted-foreground" />
        <Input
          ref={input}
          aria-label="Search the log"
          placeholder="Search the log"
          maxLength={500}
          className="h-7 pl-7"
          value={search.text}
          onChange={(event) => search.setText(event.target.value)}
          onKeyDown={onKeyDown}
        />
      </div>
      <output className="whitespace-nowrap px-1 text-muted-foreground text-xs tabular-nums">{describe(search)}</output>
      {search.matches.size > 0 && (
        <>
          <Button variant="ghost" size="icon-sm" aria-label="Previous match" onClick={() => search.step(-1)}>
            <ChevronUp />
          </Button>
          <Button variant="ghost" size="icon-sm" aria-label="Next match" onClick={() => search.step(1)}>
            <ChevronDown />
          </Button>
        </>
      )}
    </search>
  );
}
