import { createContext, type ReactNode, use, useEffect, useState } from "react";
import { useTRPCClient } from "@/lib/trpc";

/** A shorter absence is a glance at another window, not the end of a visit. */
const AWAY_MS = 5 * 60_000;
const STORAGE_KEY = "last-visit";

const LastVisit = createContext<number | null>(null);

export function useLastVisit(): number | null {
  return use(LastVisit);
}

/** Tells the server when the person comes and goes, and holds the time at which they last left. */
export function VisitProvider({ children }: { children: ReactNode }) {
  const client = useTRPCClient();
  const [lastVisit, setLastVisit] = useState<number | null>(null);
  useEffect(() => {
    function mark() {
      const arriving = !document.hidden;
      client.home.visit.mutate(undefined, { context: { keepalive: true } }).then(
        ({ previous, now }) => {
          if (!arriving || !previous) return;
          // Kept for the tab, so that a reload does not wipe the news.
          const known = Number(sessionStorage.getItem(STORAGE_KEY));
          const left = known && now - previous < AWAY_MS ? known : previous;
          sessionStorage.setItem(STORAGE_KEY, String(left));
          setLastVisit(left);
        },
        // A lost mark only makes the next summary reach further back.
        () => {},
      );
    }
    if (!document.hidden) mark();
    document.addEventListener("visibilitychange", mark);
    return () => document.removeEventListener("visibilitychange", mark);
  }, [client]);
  return <LastVisit value={lastVisit}>{children}</LastVisit>;
}
