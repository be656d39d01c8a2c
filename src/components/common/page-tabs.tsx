import { type ReactNode, useState } from "react";
import { Tabs, TabsContent, TabsList, TabsTrigger } from "@/components/ui/tabs";
import { useUrlState } from "@/lib/url-state";

interface Tab {
  id: string;
  label: string;
  content: ReactNode;
  /** Holds unsaved input, which must outlive a look at another tab. */
  keepMounted?: true;
  /** The same, for content that should load nothing until it is looked at. */
  keepOnceOpened?: true;
}

/** Tabs whose choice is in the address, as `?tab=`. */
export function PageTabs({ tabs }: { tabs: [Tab, ...Tab[]] }) {
  const [params, update] = useUrlState();
  const current = tabs.find(({ id }) => id === params.get("tab")) ?? tabs[0];
  const [opened, setOpened] = useState<string[]>([]);
  if (!opened.includes(current.id)) setOpened([...opened, current.id]);
  return (
    <Tabs value={current.id} onValueChange={(tab) => update({ tab })}>
      <TabsList className="flex-wrap gap-y-0 max-md:gap-y-0">
        {tabs.map(({ id, label }) => (
          <TabsTrigger key={id} value={id}>
            {label}
          </TabsTrigger>
        ))}
      </TabsList>
      {tabs.map(({ id, content, keepMounted, keepOnceOpened }) => (
        <TabsContent
          key={id}
          value={id}
          forceMount={keepMounted ?? (opened.includes(id) ? keepOnceOpened : undefined)}
          className="flex flex-col gap-8 pt-5 data-[state=inactive]:hidden"
        >
          {content}
        </TabsContent>
      ))}
    </Tabs>
  );
}
