import type { Namespace } from "socket.io";
import type { LogChunk } from "@/protocol/log";
import type { ClientEvents, ServerEvents } from "@/protocol/realtime";
import { linesOf } from "../log/read";
import type { Services } from "../services";

const MAX_TAIL_BYTES = 128 * 1024;
/** Messages that a client has yet to take. Past the first it gets no lines; past the second it must reconnect and fetch. */
const BEHIND = 20;
const HOPELESSLY_BEHIND = 2_000;
const MAX_ROOMS = 500;

const ALL_RUNS = "runs";
const runRoom = (runId: string) => `run:${runId}`;
const logRoom = (jobId: string) => `log:${jobId}`;

type Clients = Namespace<ClientEvents, ServerEvents>;

function tellViewers(clients: Clients, jobId: string, chunks: LogChunk[]): void {
  const viewers = clients.adapter.rooms.get(logRoom(jobId));
  const last = chunks.at(-1);
  if (!viewers || !last) return;
  const lineCount = last.firstLine + last.lineCount;
  const isSmall = chunks.reduce((size, { bytes }) => size + bytes.length, 0) <= MAX_TAIL_BYTES;
  const tail = isSmall ? chunks.flatMap(linesOf) : [];
  for (const id of viewers) {
    const socket = clients.sockets.get(id);
    const backlog = (socket?.conn as unknown as { writeBuffer: unknown[] } | undefined)?.writeBuffer.length ?? 0;
    if (backlog > HOPELESSLY_BEHIND) socket?.conn.close(true);
    else socket?.emit("log:grew", { jobId, lineCount, tail: backlog > BEHIND ? [] : tail });
  }
}

/** The caller has authenticated the namespace's sockets as people who may read. */
export function attachRealtime(clients: Clients, { bus }: Services): void {
  clients.on("connection", (socket) => {
    const join = (room: string, acknowledge: unknown) => {
      if (socket.rooms.size < MAX_ROOMS && room.length < 200) void socket.join(room);
      if (typeof acknowledge === "function") acknowledge();
    };
    const text = (value: unknown) => (typeof value === "string" ? value : "");
    socket.on("runs:watch", (runId, acknowledge) =>
      join(runId === null ? ALL_RUNS : runRoom(text(runId)), acknowledge),
    );
    socket.on("log:watch", (jobId, acknowledge) => join(logRoom(text(jobId)), acknowledge));
    socket.on("log:unwatch", (jobId) => void socket.leave(logRoom(text(jobId))));
  });
  bus.on("run", (change) => clients.to([ALL_RUNS, runRoom(change.run.id)]).emit("run:changed", change));
  bus.on("changed", (topic) => clients.to(ALL_RUNS).emit("changed", topic));
  bus.on("log", (jobId, chunks) => tellViewers(clients, jobId, chunks));
}
