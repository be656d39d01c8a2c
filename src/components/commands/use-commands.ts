import { useEffect, useEffectEvent, useSyncExternalStore } from "react";

export interface Command {
  id: string;
  label: string;
  group: string;
  /** One key as typed, "p" or "?", or two in a row, "g h". */
  keys?: string;
  run: () => void;
}

const SEQUENCE_MS = 1500;
const NONE: Command[] = [];

let registered = NONE;
const listeners = new Set<() => void>();

function publish(commands: Command[]): void {
  registered = commands;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Offers commands in the palette, on their keys and in the `?` sheet while the caller is mounted. */
export function useCommands(commands: Command[]): void {
  const run = useEffectEvent((id: string) => commands.find((command) => command.id === id)?.run());
  // By value, so that callers need not memoise.
  const described = JSON.stringify(commands);
  useEffect(() => {
    const descriptions: Omit<Command, "run">[] = JSON.parse(described);
    const own = descriptions.map((command) => ({ ...command, run: () => run(command.id) }));
    publish([...own, ...registered]);
    return () => publish(registered.filter((command) => !own.includes(command)));
  }, [described]);
}

export function useRegisteredCommands(): Command[] {
  return useSyncExternalStore(
    subscribe,
    () => registered,
    () => NONE,
  );
}

const TAKES_KEYS =
  "input, textarea, select, [role=dialog], [role=alertdialog], [role=menu], [role=listbox], [role=combobox]";

export function useCommandKeys(): void {
  useEffect(() => {
    let previous = { key: "", at: 0 };
    function onKeyDown(event: KeyboardEvent) {
      if (event.defaultPrevented || event.metaKey || event.ctrlKey || event.altKey) return;
      if (event.target instanceof Element && event.target.closest(TAKES_KEYS)) return;
      const continues =
        event.timeStamp - previous.at < SEQUENCE_MS &&
        registered.some(({ keys }) => keys?.startsWith(`${previous.key} `));
      const typed = continues ? `${previous.key} ${event.key}` : event.key;
      previous = { key: typed, at: event.timeStamp };
      const command = registered.find(({ keys }) => keys === typed);
      if (!command) return;
      event.preventDefault();
      command.run();
    }
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, []);
}
