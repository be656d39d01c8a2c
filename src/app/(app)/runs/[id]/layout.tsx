import type { ReactNode } from "react";
import { RunProvider } from "@/components/run/run-context";

export default async function Layout({ params, children }: { params: Promise<{ id: string }>; children: ReactNode }) {
  const { id } = await params;
  return <RunProvider idOrName={decodeURIComponent(id)}>{children}</RunProvider>;
}
