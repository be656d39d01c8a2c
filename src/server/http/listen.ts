import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { messageOf, UserError } from "@/core/errors";
import { errorCode } from "@/node/files";
import { sendJson } from "./respond";

export const DEFAULT_PORT = 4747;
const LOOPBACK = "127.0.0.1";
const EVERY_ADDRESS = ["0.0.0.0", "::"];

export interface Listener {
  server: Server;
  /** How to reach it from this machine. */
  url: string;
}

/** Answers 503 until the request listener is replaced. The port is taken first, so that a clash shows at once. */
export async function listen(port: number, host = LOOPBACK): Promise<Listener> {
  // No limit on a whole request, as a push of a large repository may take long; headers keep theirs.
  const timeouts = { requestTimeout: 0, headersTimeout: 60_000, keepAliveTimeout: 65_000 };
  const server = createServer(timeouts, (_, response) =>
    sendJson(response, 503, { status: "unavailable", message: "The server is starting." }),
  );
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    if (errorCode(error) === "EADDRINUSE") {
      throw new UserError("conflict", `Port ${port} is in use by another program. Choose another with --port.`);
    }
    throw new UserError("bad_input", `Cannot listen on port ${port} of ${host}: ${messageOf(error)}`);
  }
  const bound = server.address() as AddressInfo;
  const address = EVERY_ADDRESS.includes(bound.address) ? LOOPBACK : bound.address;
  return { server, url: `http://${isIPv6(address) ? `[${address}]` : address}:${bound.port}` };
}
