import { Kbd } from "@/components/ui/kbd";
import type { Command } from "./use-commands";

export function Keys({ keys }: { keys: string }) {
  return (
    <span className="ml-auto flex shrink-0 gap-1 pointer-coarse:hidden">
      {keys.split(" ").map((key) => (
        <Kbd key={key}>{key}</Kbd>
      ))}
    </span>
  );
}

export function byGroup(commands: Command[]): [string, Command[]][] {
  const groups = new Set(commands.map(({ group }) => group));
  return [...groups].map((name) => [name, commands.filter(({ group }) => group === name)]);
}
