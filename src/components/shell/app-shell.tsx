"use client";

import type { ReactNode } from "react";
import { useCommandKeys } from "@/components/commands/use-commands";

/** `main` is a column of the window's height that scrolls; a page fills it with `min-h-0 flex-1`. */
export function AppShell({ children }: { children: ReactNode }) {
  useCommandKeys();
  return (
    <div className="flex h-dvh max-md:flex-col">
      <main className="relative flex min-h-0 min-w-0 flex-1 flex-col overflow-y-auto">{children}</main>
    </div>
  );
}
