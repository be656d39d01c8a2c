import { Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { cn } from "@/lib/utils";

interface SectionProps {
  title: string;
  count?: number;
  description?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, count, description, actions, children }: SectionProps) {
  return (
    <section aria-label={title} className="flex min-w-0 flex-col gap-3">
      <div className="grid grid-cols-[1fr_auto] items-center gap-x-4">
        <h2 className="font-semibold text-base">
          {title}
          {count ? <span className="ml-2 font-normal text-muted-foreground tabular-nums">{count}</span> : null}
        </h2>
        <div className={cn("flex", description && "md:row-span-2 md:self-end")}>{actions}</div>
        {description && <p className="text-muted-foreground max-md:col-span-2 max-md:pt-1">{description}</p>}
      </div>
      {children}
    </section>
  );
}

export function Notice({ warning, children }: { warning?: boolean; children: ReactNode }) {
  const Icon = warning ? TriangleAlert : Info;
  return (
    <div className={cn("flex gap-2 rounded-md px-3 py-2", warning ? "bg-vivid-attention/10" : "bg-muted")}>
      <Icon className={cn("mt-[3px] size-3.5 shrink-0", warning ? "text-status-attention" : "text-muted-foreground")} />
      <div className="wrap-anywhere min-w-0 flex-1">{children}</div>
    </div>
  );
}
