import type { ReactNode } from "react";
import { AppShell } from "@/components/shell/app-shell";
import { Toaster } from "@/components/ui/sonner";
import { TooltipProvider } from "@/components/ui/tooltip";
import { SocketProvider } from "@/lib/socket";
import { ApiProvider } from "@/lib/trpc";

export default function SignedInLayout({ children }: { children: ReactNode }) {
  return (
    <ApiProvider>
      <SocketProvider>
        <TooltipProvider delayDuration={300}>
          <AppShell>{children}</AppShell>
          <Toaster />
        </TooltipProvider>
      </SocketProvider>
    </ApiProvider>
  );
}
