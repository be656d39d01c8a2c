import type { ReactNode } from "react";
import { Preloaded } from "@/components/common/preloaded";
import { RunProvider } from "@/components/run/run-context";
import { preloadRun } from "./preload";

export default async function Layout({ params, children }: { params: Promise<{ id: string }>; children: ReactNode }) {
  const run = decodeURIComponent((await params).id);
  return (
    <Preloaded queries={await preloadRun(run)} at={Date.now()}>
      <RunProvider idOrName={run}>{children}</RunProvider>
    </Preloaded>
  );
}
