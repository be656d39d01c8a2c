import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { useSocket } from "@/lib/socket";
import { useTRPC } from "@/lib/trpc";
import { cn } from "@/lib/utils";

const LOOKS = {
  connecting: { label: "Connecting", dot: "bg-status-muted" },
  live: { label: "Live", dot: "bg-vivid-success" },
  lost: { label: "Offline", dot: "bg-vivid-attention" },
};
export type Connection = keyof typeof LOOKS;

const REFUSED_RETRY_MS = 3000;

export function useConnection(): Connection {
  const socket = useSocket();
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const [connection, setConnection] = useState<Connection>("connecting");
  useEffect(() => {
    let retry: ReturnType<typeof setTimeout> | undefined;
    const onConnect = () => setConnection("live");
    function onLoss() {
      setConnection("lost");
      if (socket.active) return;
      // socket.io gives up when the server turns it away. If the session has ended, this query leads to the login.
      void queryClient.invalidateQueries(trpc.account.me.pathFilter());
      retry = setTimeout(() => socket.connect(), REFUSED_RETRY_MS);
    }
    socket.on("connect", onConnect).on("disconnect", onLoss).on("connect_error", onLoss);
    return () => {
      clearTimeout(retry);
      socket.off("connect", onConnect).off("disconnect", onLoss).off("connect_error", onLoss);
    };
  }, [socket, trpc, queryClient]);
  return connection;
}

export function ConnectionIndicator({ connection, className }: { connection: Connection; className?: string }) {
  const { label, dot } = LOOKS[connection];
  return (
    <span
      role="status"
      aria-label={`Connection: ${label}`}
      className={cn("flex items-center gap-1.5 text-muted-foreground text-xs", className)}
    >
      <span className={cn("size-1.5 rounded-full", dot)} />
      {label}
    </span>
  );
}

export function OfflineBanner() {
  return (
    <p className="shrink-0 border-b bg-vivid-attention/10 px-4 py-1.5 text-center text-status-attention text-xs">
      The connection to the server is lost. This page catches up as soon as it is back.
    </p>
  );
}
