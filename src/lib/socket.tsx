"use client";

import { createContext, type ReactNode, use, useEffect, useEffectEvent, useState } from "react";
import { io, type Socket } from "socket.io-client";
import type { ClientEvents, ServerEvents } from "@/protocol/realtime";

export type AppSocket = Socket<ServerEvents, ClientEvents>;

const SocketContext = createContext<AppSocket | null>(null);

export function SocketProvider({ children }: { children: ReactNode }) {
  const [socket] = useState<AppSocket>(() =>
    io({ autoConnect: false, forceNew: true, transports: ["websocket"], reconnectionDelayMax: 3000 }),
  );
  useEffect(() => {
    // Registered before any page can hear of the connection, so what a page then fetches misses no change.
    const watchRuns = () => socket.emit("runs:watch", null, () => {});
    socket.io.on("reconnect", watchRuns);
    watchRuns().connect();
    return () => {
      socket.io.off("reconnect", watchRuns);
      socket.disconnect();
    };
  }, [socket]);
  return <SocketContext value={socket}>{children}</SocketContext>;
}

export function useSocket(): AppSocket {
  const socket = use(SocketContext);
  if (!socket) throw new Error("useSocket needs a SocketProvider above it");
  return socket;
}

/** The handler may change with every render. */
export function useSocketEvent<Name extends keyof ServerEvents>(event: Name, handler: ServerEvents[Name]): void {
  // socket.io's listener types cannot follow a generic event name.
  const socket: Socket = useSocket();
  const listener = useEffectEvent(handler as (payload: unknown) => void);
  useEffect(() => {
    socket.on<string>(event, listener);
    return () => void socket.off<string>(event, listener);
  }, [socket, event]);
}

/** Calls back now if connected, and after each reconnect: the time to subscribe, then fetch what was missed. */
export function useOnConnect(callback: () => void): void {
  const socket = useSocket();
  const listener = useEffectEvent(callback);
  useEffect(() => {
    if (socket.connected) listener();
    socket.on("connect", listener);
    return () => void socket.off("connect", listener);
  }, [socket]);
}
