"use client";

import { Progress as Primitive } from "radix-ui";
import type { ComponentProps } from "react";
import { cn } from "@/lib/utils";

/** `value` is a percentage. The bar has the text's colour. */
export function Progress({ className, value, ...props }: ComponentProps<typeof Primitive.Root>) {
  const percent = Math.min(100, Math.max(0, value ?? 0));
  return (
    <Primitive.Root
      value={percent}
      className={cn("h-1 w-full overflow-hidden rounded-full bg-border text-primary", className)}
      {...props}
    >
      <Primitive.Indicator className="h-full bg-current transition-[width]" style={{ width: `${percent}%` }} />
    </Primitive.Root>
  );
}
