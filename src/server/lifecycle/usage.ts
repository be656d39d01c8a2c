import type { Server as HttpServer } from "node:http";
import type { Server as SocketServer } from "socket.io";
import type { Services } from "../services";

export interface Usage {
  /** Somebody is in the middle of a request, or a run is under way. */
  isBusy(): Promise<boolean>;
  /** Calls back once the server has been neither busy nor watched for that long. */
  whenUnusedFor(durationMs: number, callback: () => void): void;
}

export function trackUsage(server: HttpServer, io: SocketServer, { engine, ownWorker, workers }: Services): Usage {
  let openRequests = 0;
  let lastUsedAt = performance.now();
  server.on("request", (request, response) => {
    // Sockets are counted below, where those of workers can be told apart.
    if (request.url?.startsWith("/socket.io/")) return;
    openRequests += 1;
    response.once("close", () => {
      openRequests -= 1;
      lastUsedAt = performance.now();
    });
  });

  const canWork = () => !ownWorker.isAsleep() || workers.connectedCount() > 0;
  // While the database cannot say, there may be runs.
  const isBusy = async () => (canWork() && (await engine.hasActiveRuns().catch(() => true))) || openRequests > 0;

  function whenUnusedFor(durationMs: number, callback: () => void) {
    setTimeout(async () => {
      if ((await isBusy()) || io.of("/").sockets.size > 0) lastUsedAt = performance.now();
      if (performance.now() - lastUsedAt >= durationMs) callback();
      else whenUnusedFor(durationMs, callback);
    }, durationMs / 10);
  }

  return { isBusy, whenUnusedFor };
}
