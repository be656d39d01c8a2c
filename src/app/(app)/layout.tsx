import type { ReactNode } from "react";
import { AppShell } from "@/components/shell/app-shell";
import { Toaster } from "@/components/ui/sonner";
import { SocketProvider } from "@/lib/socket";
import { ApiProvider } from "@/lib/trpc";

export default function SignedInLayout({ children }: { children: ReactNode }) {
  return (
    <ApiProvider>
      <SocketProvider>
        <AppShell>{children}</AppShell>
        <Toaster />
      </SocketProvider>
    </ApiProvider>
  );
}
