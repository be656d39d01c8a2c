"use client";

import { createContext, use, useSyncExternalStore } from "react";
import { formatDuration } from "@/core/format";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "@/core/time";
import { useIsHydrated } from "@/lib/use-is-hydrated";

/** When the server rendered the page. The browser has to begin with the same time. */
export const RenderedAt = createContext(0);

const listeners = new Set<() => void>();
let timer: ReturnType<typeof setInterval> | undefined;

/** One timer for the page, so that all clocks tick together. */
function subscribe(listener: () => void) {
  if (listeners.size === 0)
    timer = setInterval(() => {
      for (const tick of listeners) tick();
    }, 1000);
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) clearInterval(timer);
  };
}

/** A value that depends on the time, in whole seconds. The caller renders again only when it changes. */
export function useClock<Value extends string | number | boolean>(read: (now: number) => Value): Value {
  const renderedAt = use(RenderedAt);
  const readAt = (now: number) => read(Math.ceil(now / 1000) * 1000);
  return useSyncExternalStore(
    subscribe,
    () => readAt(Date.now()),
    () => readAt(renderedAt),
  );
}

const UNITS = [
  ["d", DAY_MS],
  ["h", HOUR_MS],
  ["m", MINUTE_MS],
] as const;

function relative(at: number, now: number, timeZone: string | undefined): string {
  const distance = Math.abs(now - at);
  if (distance > 30 * DAY_MS) return new Date(at).toLocaleDateString("en", { dateStyle: "medium", timeZone });
  const unit = UNITS.find(([, ms]) => distance >= ms);
  if (!unit) return at > now + 5000 ? "in under a minute" : "just now";
  const amount = `${Math.floor(distance / unit[1])}${unit[0]}`;
  return at > now ? `in ${amount}` : `${amount} ago`;
}

export function RelativeTime({ at, className }: { at: number; className?: string }) {
  const date = new Date(at);
  const isHydrated = useIsHydrated();
  return (
    <time dateTime={date.toISOString()} title={isHydrated ? date.toLocaleString() : undefined} className={className}>
      {useClock((now) => relative(at, now, isHydrated ? undefined : "UTC"))}
    </time>
  );
}

interface ElapsedProps {
  /** Null: the clock stands, at `baseMs`. */
  since: number | null;
  until?: number | null;
  /** Time that had passed before `since`. */
  baseMs?: number;
  className?: string;
}

export function Elapsed({ since, until, baseMs = 0, className }: ElapsedProps) {
  const text = useClock((now) => {
    if (since === null) return formatDuration(baseMs);
    const ms = baseMs + Math.max(0, (until ?? now) - since);
    return formatDuration(until ? ms : Math.floor(ms / 1000) * 1000);
  });
  return (
    <span className={className}>
      <span className="tabular-nums">{text}</span>
    </span>
  );
}
