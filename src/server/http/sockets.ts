import type { Server as HttpServer } from "node:http";
import { type Namespace, Server } from "socket.io";
import { MAX_MESSAGE_BYTES, WORKER_NAMESPACE } from "@/protocol/worker";
import type { Authenticator } from "../auth/authenticator";
import { attachRealtime } from "../realtime/attach";
import type { Services } from "../services";
import { attachWorkerGateway } from "../worker/gateway";
import { urlOf } from "./request";
import { explain } from "./respond";

export function attachSockets(server: HttpServer, services: Services, authenticator: Authenticator): Server {
  const io = new Server(server, {
    serveClient: false,
    maxHttpBufferSize: MAX_MESSAGE_BYTES,
    // JSONP polling is a script tag, which any page may add and which carries no Origin.
    allowRequest: (request, decide) => decide(null, !urlOf(request).searchParams.has("j")),
  });

  function guarded(name: string, door: "person" | "worker"): Namespace {
    return io.of(name).use(async (socket, next) => {
      try {
        socket.data.actor = await authenticator.admit(door, socket.request, socket.handshake.auth.token);
        next();
      } catch (error) {
        // By the status a client tells a refusal from trouble that will pass.
        const { status, message } = explain(error, services.logger);
        next(Object.assign(new Error(message), { data: { status } }));
      }
    });
  }

  attachRealtime(guarded("/", "person"), services, authenticator);
  attachWorkerGateway(guarded(WORKER_NAMESPACE, "worker"), services);
  return io;
}
