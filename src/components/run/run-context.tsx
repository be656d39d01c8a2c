"use client";

import { useQuery, useQueryClient } from "@tanstack/react-query";
import { createContext, type ReactNode, use, useEffect, useEffectEvent, useRef } from "react";
import { PageHeader } from "@/components/common/page-header";
import { QueryBoundary } from "@/components/common/states";
import { useOnConnect, useSocketEvent } from "@/lib/socket";
import { useTRPC } from "@/lib/trpc";
import { ProjectScope, RunLock } from "@/lib/use-may";
import type { RunChange } from "@/protocol/realtime";
import type { RunDetail } from "@/protocol/views";
import { applyChanges } from "./apply-change";

/** A busy run changes faster than anyone reads, so changes are applied together. */
const BATCH_MS = 40;

const RunContext = createContext<RunDetail | null>(null);

export function useRun(): RunDetail {
  const detail = use(RunContext);
  if (!detail) throw new Error("useRun needs a RunProvider above it");
  return detail;
}

/** Fetches a run once and then patches it from the socket, for all the pages under it. */
export function RunProvider({ idOrName, children }: { idOrName: string; children: ReactNode }) {
  const queryClient = useQueryClient();
  const options = useTRPC().run.get.queryOptions({ run: idOrName });
  const query = useQuery(options);
  const backlog = useRef<RunChange[]>([]);
  const missedSome = useRef(false);

  function catchUp() {
    // What a fetch in flight brings may be older than the backlog, which therefore waits for it.
    if (queryClient.isFetching({ queryKey: options.queryKey })) return;
    const detail = queryClient.getQueryData(options.queryKey);
    const changes = backlog.current
      .splice(0)
      .filter(({ run }) => run.id === detail?.run.id && run.version > detail.run.version);
    if (detail && changes.length > 0) {
      const patched = applyChanges(detail, changes);
      queryClient.setQueryData(options.queryKey, patched);
      missedSome.current ||= changes.some(
        ({ run, settingsChanged }) => settingsChanged || run.version > patched.run.version,
      );
    }
    if (missedSome.current) void query.refetch();
    missedSome.current = false;
  }

  useSocketEvent("run:changed", (change) => {
    if (change.run.id !== idOrName && change.run.name !== idOrName) return;
    if (backlog.current.push(change) === 1) setTimeout(catchUp, BATCH_MS);
  });
  useOnConnect(() => {
    missedSome.current = true;
    catchUp();
  });
  const afterFetch = useEffectEvent(catchUp);
  const settledAt = query.isFetching ? 0 : Math.max(query.dataUpdatedAt, query.errorUpdatedAt);
  useEffect(() => {
    if (settledAt) afterFetch();
  }, [settledAt]);

  if (query.data)
    return (
      <ProjectScope value={query.data.run.projectId}>
        <RunLock value={query.data.isLocked === true}>
          <RunContext value={query.data}>{children}</RunContext>
        </RunLock>
      </ProjectScope>
    );
  return (
    <>
      <PageHeader breadcrumbs={[{ label: "Runs", href: "/runs" }]} title="Run" />
      <QueryBoundary query={query}>{() => null}</QueryBoundary>
    </>
  );
}
