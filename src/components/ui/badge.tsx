import { cva, type VariantProps } from "class-variance-authority";

import type { ComponentProps } from "react";
import { cn } from "@/lib/utils";

const badgeVariants = cva(
  "inline-flex h-5 w-fit shrink-0 items-center gap-1 whitespace-nowrap rounded-md px-1.5 font-medium text-xs [&>svg]:size-3",
  {
    variants: {
      variant: {
        secondary: "bg-secondary text-muted-foreground",
        outline: "border text-muted-foreground",
        success: "bg-vivid-success/12 text-status-success",
        running: "bg-vivid-running/12 text-status-running",
        attention: "bg-vivid-attention/12 text-status-attention",
        danger: "bg-vivid-danger/12 text-status-danger",
        muted: "bg-status-muted/10 text-status-muted",
      },
    },
    defaultVariants: { variant: "secondary" },
  },
);

export function Badge({ className, variant, ...props }: ComponentProps<"span"> & VariantProps<typeof badgeVariants>) {
  return <span className={cn(badgeVariants({ variant }), className)} {...props} />;
}
