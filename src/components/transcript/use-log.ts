import { useEffect, useEffectEvent, useState } from "react";
import { useOnConnect, useSocket, useSocketEvent } from "@/lib/socket";
import { useTRPCClient } from "@/lib/trpc";
import { LogStore } from "./log-store";
import { LogWindow, rangeAround } from "./log-window";

export interface Log {
  store: LogStore;
  view: LogWindow;
}

/** One job's log, kept live, that opens at `startLine` or else at its end. The caller is keyed by `jobId`. */
export function useLog(jobId: string, startLine: number | null = null): Log {
  const client = useTRPCClient();
  const socket = useSocket();
  const [log] = useState(() => {
    const store = new LogStore((from, count) => client.log.lines.query({ jobId, from, count }));
    return { store, view: new LogWindow(store) };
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
