"use client";

import { type ReactNode, useEffect, useState } from "react";
import { CommandPalette } from "@/components/commands/command-palette";
import { KeysSheet } from "@/components/commands/keys-sheet";
import { useCommandKeys } from "@/components/commands/use-commands";
import { VisitProvider } from "@/components/home/visit";
import { ConnectionIndicator, OfflineBanner, useConnection } from "./connection";
import { Sidebar } from "./sidebar";
import { TabBar } from "./tab-bar";
import { useGlobalCommands } from "./use-global-commands";
import { useLiveQueries } from "./use-live-queries";

/** `main` is a column of the window's height that scrolls; a page fills it with `min-h-0 flex-1`. */
export function AppShell({ children }: { children: ReactNode }) {
  const [paletteOpen, setPaletteOpen] = useState(false);
  const [keysOpen, setKeysOpen] = useState(false);
  const connection = useConnection();
  useLiveQueries();
  useCommandKeys();
  useGlobalCommands(() => setKeysOpen(true));
  useEffect(() => {
    // Absent on plain HTTP. Where registering is refused, the notification settings say that push is unavailable.
    navigator.serviceWorker?.register("/sw.js").catch(() => {});
  }, []);

  const indicator = <ConnectionIndicator connection={connection} />;
  return (
    <div className="flex h-dvh max-md:flex-col">
      <Sidebar indicator={indicator} onSearch={() => setPaletteOpen(true)} onShowKeys={() => setKeysOpen(true)} />
      <div className="flex min-h-0 min-w-0 flex-1 flex-col">
        {connection === "lost" && <OfflineBanner />}
        <main className="relative flex min-h-0 flex-1 scroll-py-20 flex-col overflow-y-auto">
          <VisitProvider>{children}</VisitProvider>
        </main>
      </div>
      <TabBar indicator={indicator} onSearch={() => setPaletteOpen(true)} />
      <CommandPalette open={paletteOpen} onOpenChange={setPaletteOpen} />
      <KeysSheet open={keysOpen} onOpenChange={setKeysOpen} />
    </div>
  );
}
