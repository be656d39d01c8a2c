import { useSyncExternalStore } from "react";
import { useClock } from "@/components/common/time";
import { formatDuration, pluralise } from "@/core/format";
import type { Log } from "./use-log";

export function LogStatus({ log: { store, view }, isLive }: { log: Log; isLive: boolean }) {
  const lineCount = useSyncExternalStore(
    view.subscribe,
    () => store.lineCount,
    () => null,
  );
  const silence = useClock((now) => {
    if (!isLive || store.lastOutputAt === null) return "";
    const seconds = Math.floor((now - store.lastOutputAt) / 1000);
    return seconds < 2 ? "just now" : `${formatDuration(seconds * 1000)} ago`;
  });
  return (
    <p className="flex min-w-0 items-center gap-1.5 whitespace-nowrap text-muted-foreground text-xs tabular-nums">
      {isLive && <span className="size-1.5 shrink-0 rounded-full bg-status-running" />}
      {silence && `Last output ${silence} · `}
      {lineCount !== null && pluralise(lineCount, "line")}
    </p>
  );
}
