"use client";

import { Toaster as Sonner } from "sonner";

export function Toaster() {
  return (
    <Sonner
      position="bottom-right"
      // Clear of the tab bar, and of a form's save bar above it.
      mobileOffset={{ bottom: 140 }}
      toastOptions={{
        unstyled: true,
        classNames: {
          toast:
            "flex w-full items-center gap-2.5 rounded-lg border bg-popover p-3 font-sans text-popover-foreground text-sm shadow-lg",
          content: "wrap-anywhere min-w-0 flex-1",
          description: "text-muted-foreground",
          actionButton: "shrink-0 font-medium underline underline-offset-4",
          error: "[&_svg]:text-status-danger",
          success: "pointer-events-none [&_svg]:text-status-success",
        },
      }}
    />
  );
}
