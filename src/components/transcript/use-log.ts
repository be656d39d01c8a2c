import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState } from "react";
import { useOnConnect, useSocket, useSocketEvent } from "@/lib/socket";
import { useTRPC, useTRPCClient } from "@/lib/trpc";
import { LogStore } from "./log-store";
import { LogWindow, rangeAround } from "./log-window";
import { lastLinesOf } from "./preloaded-lines";

export interface Log {
  store: LogStore;
  view: LogWindow;
}

/** One job's log, kept live, that opens at `startLine` or else at its end. The caller is keyed by `jobId`. */
export function useLog(jobId: string, startLine: number | null = null): Log {
  const client = useTRPCClient();
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const socket = useSocket();
  const [log] = useState(() => {
    const preloaded =
      startLine === null ? queryClient.getQueryData(trpc.log.lines.queryKey(lastLinesOf(jobId))) : undefined;
    const store = new LogStore((from, count) => client.log.lines.query({ jobId, from, count }), preloaded);
    const view = new LogWindow(store);
    if (preloaded) view.range = { from: preloaded.firstLine, to: preloaded.lineCount };
    return { store, view };
  });
  const start = useEffectEvent(() => {
    if (startLine !== null) {
      log.view.goTo(startLine);
      log.store.want(rangeAround(startLine), false);
    }
    log.store.refresh();
  });
  useEffect(() => {
    start();
    return () => void socket.emit("log:unwatch", jobId);
  }, [socket, jobId]);
  useOnConnect(() => socket.emit("log:watch", jobId, () => log.store.refresh()));
  useSocketEvent("log:grew", (growth) => {
    if (growth.jobId === jobId) log.store.grow(growth);
  });
  return log;
}
