import { Sheet, SheetContent, SheetDescription, SheetHeader, SheetTitle } from "@/components/ui/sheet";
import { byGroup, Keys } from "./keys";
import { useRegisteredCommands } from "./use-commands";

export function KeysSheet(props: { open: boolean; onOpenChange: (open: boolean) => void }) {
  const commands = useRegisteredCommands().filter(({ keys }) => keys);
  return (
    <Sheet {...props}>
      <SheetContent>
        <SheetHeader>
          <SheetTitle>Keyboard shortcuts</SheetTitle>
          <SheetDescription>Those of this page come first. ⌘K or Ctrl+K finds every command.</SheetDescription>
        </SheetHeader>
        {byGroup(commands).map(([group, members]) => (
          <section key={group}>
            <h3 className="pb-1 text-muted-foreground text-xs">{group}</h3>
            <ul>
              {members.map(({ id, label, keys = "" }) => (
                <li key={id} className="flex items-center gap-4 py-1">
                  {label}
                  <Keys keys={keys} />
                </li>
              ))}
            </ul>
          </section>
        ))}
      </SheetContent>
    </Sheet>
  );
}
