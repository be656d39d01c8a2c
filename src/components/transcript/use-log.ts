import { useEffect, useState } from "react";
import { useOnConnect, useSocket, useSocketEvent } from "@/lib/socket";
import { useTRPCClient } from "@/lib/trpc";
import { LogStore } from "./log-store";
import { LogWindow } from "./log-window";

export interface Log {
  store: LogStore;
  view: LogWindow;
}

/** One job's log, kept live. The caller is keyed by `jobId`. */
export function useLog(jobId: string): Log {
  const client = useTRPCClient();
  const socket = useSocket();
  const [log] = useState(() => {
    const store = new LogStore((from, count) => client.log.lines.query({ jobId, from, count }));
    return { store, view: new LogWindow(store) };
  });
  useEffect(() => {
    log.store.refresh();
    return () => void socket.emit("log:unwatch", jobId);
  }, [log, socket, jobId]);
  useOnConnect(() => socket.emit("log:watch", jobId, () => log.store.refresh()));
  useSocketEvent("log:grew", (growth) => {
    if (growth.jobId === jobId) log.store.grow(growth);
  });
  return log;
}
