import { type ReactNode, useState } from "react";
import { Tabs, TabsContent, TabsList, TabsTrigger } from "@/components/ui/tabs";
import { useUrlState } from "@/lib/url-state";
import { cn } from "@/lib/utils";

export interface Tab {
  id: string;
  label: string;
  content: ReactNode;
  /** Holds unsaved input, which must outlive a look at another tab. */
  keepOnceOpened?: true;
  /** The tabs inside it. An address that names one of them opens this one too. */
  holds?: Tab[];
}

const LOOKS = {
  row: { root: "", list: "flex-wrap gap-y-0 max-md:gap-y-0", trigger: "", content: "pt-5" },
  side: {
    root: "grid grid-cols-1 items-start gap-x-8 gap-y-5 lg:grid-cols-[9rem_minmax(0,1fr)]",
    list: "flex-wrap gap-1 shadow-none max-md:gap-1 lg:sticky lg:top-18 lg:flex-col lg:gap-px",
    trigger:
      "h-8 rounded-md border-b-0 px-2.5 font-normal hover:bg-accent data-[state=active]:bg-accent data-[state=active]:font-medium",
    content: "",
  },
};

/** Tabs whose choice is in the address, as `?tab=`. Settings have theirs at the side, where there is room. */
export function PageTabs({ tabs, look = "row" }: { tabs: [Tab, ...Tab[]]; look?: keyof typeof LOOKS }) {
  const [params, update] = useUrlState();
  const isNamed = ({ id }: Tab) => id === params.get("tab");
  const current = tabs.find((tab) => isNamed(tab) || tab.holds?.some(isNamed)) ?? tabs[0];
  const [opened, setOpened] = useState<string[]>([]);
  if (!opened.includes(current.id)) setOpened([...opened, current.id]);
  const classes = LOOKS[look];
  return (
    <Tabs
      value={current.id}
      orientation={look === "side" ? "vertical" : "horizontal"}
      className={classes.root}
      onValueChange={(tab) => update({ tab })}
    >
      <TabsList className={classes.list}>
        {tabs.map(({ id, label }) => (
          <TabsTrigger key={id} value={id} className={classes.trigger}>
            {label}
          </TabsTrigger>
        ))}
      </TabsList>
      {tabs.map(({ id, content, keepOnceOpened }) => (
        <TabsContent
          key={id}
          value={id}
          forceMount={opened.includes(id) ? keepOnceOpened : undefined}
          className={cn("flex flex-col gap-8 data-[state=inactive]:hidden", classes.content)}
        >
          {content}
        </TabsContent>
      ))}
    </Tabs>
  );
}
