import type { RunChange } from "@/protocol/realtime";
import type { Platform } from "../services";

/** Calls back once a run has lacked a worker for a lease's term. A shorter lack is part of every restart. */
export function whenWorkerIsMissing({ bus, config }: Platform, callback: (change: RunChange) => void): void {
  const waiting = new Map<string, { timer: NodeJS.Timeout; latest: RunChange }>();
  bus.on("run", (change) => {
    const { id, reasonCode } = change.run;
    const known = waiting.get(id);
    if (reasonCode !== "no_worker") {
      clearTimeout(known?.timer);
      waiting.delete(id);
    } else if (known) {
      known.latest = change;
    } else {
      const entry = { latest: change, timer: setTimeout(() => callback(entry.latest), config.leaseMs).unref() };
      waiting.set(id, entry);
    }
  });
}
