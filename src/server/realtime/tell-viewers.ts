import type { LogChunk } from "@/protocol/log";
import { linesOf } from "../log/read";
import { type Clients, logRoom } from "./watcher";

const MAX_TAIL_BYTES = 128 * 1024;
/**
 * Past this much that a client has yet to take, it gets no lines, and fetches them. Not a count of messages: all those
 * of one tick wait together, however fast the client is, and a fetch for each would only slow the server down further.
 */
const BEHIND_CHARS = 1024 * 1024;
/** Past this many messages it must reconnect. */
const HOPELESSLY_BEHIND = 2_000;

/** Private to engine.io, which has no other word on it. */
interface Outgoing {
  writeBuffer: { data?: string }[];
}

export function tellViewers(clients: Clients, jobId: string, chunks: LogChunk[]): void {
  const viewers = clients.adapter.rooms.get(logRoom(jobId));
  const last = chunks.at(-1);
  if (!viewers || !last) return;
  const lineCount = last.firstLine + last.lineCount;
  const isSmall = chunks.reduce((size, { bytes }) => size + bytes.length, 0) <= MAX_TAIL_BYTES;
  const tail = isSmall ? chunks.flatMap(linesOf) : [];
  for (const id of viewers) {
    const socket = clients.sockets.get(id);
    if (!socket) continue;
    const { writeBuffer } = socket.conn as unknown as Outgoing;
    const isBehind = writeBuffer.reduce((size, { data }) => size + (data?.length ?? 0), 0) > BEHIND_CHARS;
    if (writeBuffer.length > HOPELESSLY_BEHIND) socket.conn.close(true);
    else socket.emit("log:grew", { jobId, lineCount, tail: isBehind ? [] : tail });
  }
}
