import { useSyncExternalStore } from "react";
import type { RunSummary } from "@/protocol/views";

const latest = new Map<string, RunSummary>();
const listeners = new Set<() => void>();

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Returns what was known of the run before. */
export function rememberRun(run: RunSummary): RunSummary | undefined {
  const previous = latest.get(run.id);
  latest.set(run.id, run);
  for (const listener of listeners) listener();
  return previous;
}

/** A fetched run, or what the socket has said of it since. Only the row that shows it renders again. */
export function useLatestRun(fetched: RunSummary): RunSummary {
  function newest() {
    const heard = latest.get(fetched.id);
    return heard && heard.version > fetched.version ? heard : fetched;
  }
  return useSyncExternalStore(subscribe, newest, newest);
}
