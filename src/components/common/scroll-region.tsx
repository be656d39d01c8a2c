import type { ComponentProps } from "react";
import { cn } from "@/lib/utils";

/** A named part of the page that scrolls, also by keyboard when it holds nothing to focus. */
export function ScrollRegion({ className, ...props }: ComponentProps<"section"> & { "aria-label": string }) {
  const classes = cn("min-h-0 min-w-0 flex-1 overflow-auto -outline-offset-2", className);
  // biome-ignore lint/a11y/noNoninteractiveTabindex: without focus, the arrow keys cannot scroll it
  return <section tabIndex={0} className={classes} {...props} />;
}
