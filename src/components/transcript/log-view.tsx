import { ArrowDown } from "lucide-react";
import { type CSSProperties, type MouseEvent, useCallback, useLayoutEffect, useSyncExternalStore } from "react";
import { ScrollRegion } from "@/components/common/scroll-region";
import { ErrorState, LoadingState } from "@/components/common/states";
import { Button } from "@/components/ui/button";
import { messageOf } from "@/core/errors";
import { useIsHydrated } from "@/lib/use-is-hydrated";
import { cn } from "@/lib/utils";
import { LogRow } from "./log-row";
import { type RowOptions, toRows } from "./rows";
import type { Log } from "./use-log";

interface LogViewProps extends RowOptions {
  log: Log;
  isLive: boolean;
  hrefOf: (line: number) => string;
  /** Takes the place of following a line's link. */
  onPickLine?: (line: number) => void;
  matches?: ReadonlySet<number>;
}

export function LogView({ log: { store, view }, isLive, hrefOf, onPickLine, matches, ...options }: LogViewProps) {
  useSyncExternalStore(view.subscribe, view.getVersion, view.getVersion);
  const attach = useCallback((viewport: HTMLDivElement) => view.attach(viewport), [view]);
  const isHydrated = useIsHydrated();
  useLayoutEffect(() => void (isHydrated && view.rendered()));

  function onClick(event: MouseEvent) {
    if (!(event.target instanceof Element)) return;
    // What was just opened must not scroll away.
    if (event.target.closest("button")) view.hold();
    const number = event.target.closest<HTMLElement>("[data-number]")?.dataset.number;
    if (!number || !onPickLine || event.metaKey || event.ctrlKey) return;
    event.preventDefault();
    view.hold();
    onPickLine(Number(number) - 1);
  }

  const { lineCount } = store;
  const rows = toRows((number) => store.line(number), view.range, options);
  const gutter = `${Math.max(String(lineCount).length, 3) * 0.45 + 1.5}rem`;
  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <ScrollRegion
        ref={attach}
        role="log"
        aria-label="Output"
        aria-live="off"
        onClickCapture={onClick}
        style={{ "--gutter": gutter } as CSSProperties}
        className="overflow-y-scroll [contain:strict] [overflow-anchor:none]"
      >
        <div />
        {/* Until a script can scroll to the end, the first rows overflow at the top. */}
        <div
          className={cn("py-2", isHydrated ? "relative" : "absolute inset-x-0 flex max-h-full flex-col justify-end")}
        >
          {rows.map((row) => (
            <LogRow
              key={row.number}
              row={row}
              href={hrefOf(row.number)}
              isTarget={row.number === options.target}
              isMatch={matches?.has(row.number) ?? false}
            />
          ))}
        </div>
        <div />
      </ScrollRegion>
      {!lineCount && (
        <div className="absolute inset-x-0 top-0">
          {lineCount !== null ? (
            <p className="p-4 text-muted-foreground">{isLive ? "Waiting for output…" : "There was no output."}</p>
          ) : store.error ? (
            <ErrorState error={{ message: messageOf(store.error) }} onRetry={() => store.refresh()} />
          ) : (
            <LoadingState />
          )}
        </div>
      )}
      <div className="pointer-events-none absolute inset-x-0 bottom-3 flex justify-center gap-2 *:pointer-events-auto *:rounded-full *:shadow-md">
        {Boolean(lineCount) && store.error !== null && (
          <Button variant="outline" size="sm" onClick={() => store.refresh()}>
            Some lines did not load. Try again
          </Button>
        )}
        {!view.following && (isLive || view.range.to < (lineCount ?? 0)) && (
          <Button variant="outline" size="sm" onClick={() => view.follow()}>
            <ArrowDown />
            {isLive ? "Follow the output" : "Go to the end"}
          </Button>
        )}
      </div>
    </div>
  );
}
