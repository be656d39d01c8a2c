import { useQuery } from "@tanstack/react-query";
import { HOUR_MS } from "@/core/time";
import { useTRPC } from "@/lib/trpc";
import { useMay } from "@/lib/use-may";

export function ReleaseNotice() {
  const enabled = useMay("server:configure");
  const status = useQuery(useTRPC().system.status.queryOptions(undefined, { enabled, staleTime: HOUR_MS }));
  const version = status.data?.newerVersion;
  return version && <p className="px-2 py-1 text-muted-foreground text-xs">Version {version} is out.</p>;
}
