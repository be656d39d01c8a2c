import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { FolderGit2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { useEffect, useRef, useState } from "react";
import { RunStatusIcon } from "@/components/common/status";
import { Command, CommandEmpty, CommandGroup, CommandInput, CommandItem, CommandList } from "@/components/ui/command";
import { Dialog, DialogContent, DialogTitle } from "@/components/ui/dialog";
import { projectPath, runPath } from "@/core/page-paths";
import { splitList } from "@/lib/form";
import { useTRPC } from "@/lib/trpc";
import { useDebounced } from "@/lib/use-debounced";
import { byGroup, Keys } from "./keys";
import { useRegisteredCommands } from "./use-commands";

const MAX_RESULTS = 5;

function Results({ choose }: { choose: (action: () => void) => void }) {
  const trpc = useTRPC();
  const router = useRouter();
  const [text, setText] = useState("");
  const search = useDebounced(text.trim(), 120);
  const words = splitList(text.toLowerCase(), " ");
  const matches = (label: string) => words.every((word) => label.toLowerCase().includes(word));

  const commands = useRegisteredCommands().filter(({ group, label }) => matches(`${group} ${label}`));
  const projects = useQuery(trpc.project.list.queryOptions()).data?.filter(({ name }) => matches(name)) ?? [];
  const found = useQuery(
    trpc.run.list.queryOptions(
      { search: search || undefined, limit: MAX_RESULTS },
      { placeholderData: keepPreviousData },
    ),
  );
  const isCurrent = search === text.trim() && !found.isPlaceholderData;
  const runs = found.data?.runs.filter(({ name }) => isCurrent || matches(name)) ?? [];
  const open = (href: string) => () => choose(() => router.push(href));

  return (
    <Command label="Search" shouldFilter={false} loop vimBindings={false}>
      <CommandInput
        value={text}
        onValueChange={setText}
        maxLength={200}
        placeholder="Find a command, run or project…"
      />
      <CommandList>
        <CommandEmpty>Nothing matches. Try a run’s name or branch.</CommandEmpty>
        {byGroup(commands).map(([group, members]) => (
          <CommandGroup key={group} heading={group}>
            {members.map(({ id, label, keys, run }) => (
              <CommandItem key={id} value={id} onSelect={() => choose(run)}>
                {label}
                {keys && <Keys keys={keys} />}
              </CommandItem>
            ))}
          </CommandGroup>
        ))}
        {runs.length > 0 && (
          <CommandGroup heading="Runs">
            {runs.map(({ id, name, status, projectName }) => (
              <CommandItem key={id} value={id} onSelect={open(runPath(id))}>
                <RunStatusIcon status={status} />
                <span className="truncate">{name}</span>
                <span className="truncate text-muted-foreground">{projectName}</span>
              </CommandItem>
            ))}
          </CommandGroup>
        )}
        {projects.length > 0 && (
          <CommandGroup heading="Projects">
            {projects.slice(0, MAX_RESULTS).map(({ id, name }) => (
              <CommandItem key={id} value={id} onSelect={open(projectPath(id))}>
                <FolderGit2 className="text-muted-foreground" />
                <span className="truncate">{name}</span>
              </CommandItem>
            ))}
          </CommandGroup>
        )}
      </CommandList>
    </Command>
  );
}

export function CommandPalette({ open, onOpenChange }: { open: boolean; onOpenChange: (open: boolean) => void }) {
  const chosen = useRef<(() => void) | null>(null);
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (event.key !== "k" || !(event.metaKey || event.ctrlKey)) return;
      event.preventDefault();
      onOpenChange(!open);
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, [open, onOpenChange]);

  /** After closing, so that a command can move the focus or open a dialog of its own. */
  function runChosen() {
    chosen.current?.();
    chosen.current = null;
  }
  function choose(action: () => void) {
    chosen.current = action;
    onOpenChange(false);
  }

  return (
    <Dialog open={open} onOpenChange={onOpenChange}>
      <DialogContent
        showCloseButton={false}
        aria-describedby={undefined}
        onCloseAutoFocus={runChosen}
        className="max-w-xl gap-0 p-0"
      >
        <DialogTitle className="sr-only">Command palette</DialogTitle>
        <Results choose={choose} />
      </DialogContent>
    </Dialog>
  );
}
