import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { errorCode } from "./files";

/** Null when nothing listens there. */
export async function connectIfListening(path: string): Promise<Socket | null> {
  const socket = connect(path);
  try {
    await once(socket, "connect");
    // The other side may hang up at any time, which shows as "close".
    return socket.on("error", () => {});
  } catch (error) {
    if (["ENOENT", "ECONNREFUSED", "ECONNRESET"].some((code) => code === errorCode(error))) return null;
    throw error;
  }
}
