import { io, type Socket } from "socket.io-client";
import type { ClientEvents, ServerEvents } from "@/protocol/realtime";
import { Unreachable } from "../failures";
import type { Address } from "./api";

export type RunSocket = Socket<ServerEvents, ClientEvents>;

/** A socket that is told of each change of the run. It does not reconnect: the server may come back on another port. */
export function watchRun({ url, token }: Address, runId: string): Promise<RunSocket> {
  const socket: RunSocket = io(url, {
    auth: { token },
    transports: ["websocket", "polling"],
    tryAllTransports: true,
    reconnection: false,
    forceNew: true,
  });
  // Whoever follows the run then fetches it again, and learns whether it is still theirs to see.
  socket.on("changed", (topic) => topic === "access-lost" && socket.close());
  return new Promise((resolve, reject) => {
    const fail = (reason: string) => reject(new Unreachable(`Cannot follow the run at ${url}: ${reason}`));
    socket.on("connect_error", (error) => fail(error.message)).on("disconnect", fail);
    socket.emit("runs:watch", runId, () => resolve(socket));
  });
}
