import type { RunChange } from "@/protocol/realtime";
import { may } from "../auth/actor";
import type { Authenticator } from "../auth/authenticator";
import type { Services } from "../services";
import { tellViewers } from "./tell-viewers";
import { type Clients, logRoom, Watcher } from "./watcher";

/** Nothing announces that a session or a token has expired. */
const EXPIRY_CHECK_MS = 60_000;

const ALL_RUNS = "runs";
const runRoom = (runId: string) => `run:${runId}`;

function tellMembers(clients: Clients, change: RunChange): void {
  const { id, projectId } = change.run;
  const outsiders = [...clients.sockets.values()].filter(({ data }) => !may(data.actor, "read", projectId));
  clients
    .to([ALL_RUNS, runRoom(id)])
    .except(outsiders.map((socket) => socket.id))
    .emit("run:changed", change);
}

/** The caller has authenticated the namespace's sockets as people. */
export function attachRealtime(clients: Clients, services: Services, authenticator: Authenticator): void {
  const watchers = new Set<Watcher>();
  clients.on("connection", (socket) => {
    const watcher = new Watcher(socket, services, authenticator);
    watchers.add(watcher);
    socket.on("disconnect", () => watchers.delete(watcher));
    // A change of access during the handshake was announced to nobody.
    void watcher.recheck();
    const text = (value: unknown) => (typeof value === "string" ? value : "");
    const then = (acknowledge: unknown) => () => typeof acknowledge === "function" && acknowledge();
    socket.on("runs:watch", (runId, acknowledge) =>
      watcher.join(runId === null ? ALL_RUNS : runRoom(text(runId))).then(then(acknowledge)),
    );
    socket.on("log:watch", (jobId, acknowledge) => watcher.watchLog(text(jobId)).then(then(acknowledge)));
    socket.on("log:unwatch", (jobId) => watcher.leave(logRoom(text(jobId))));
  });

  const { bus } = services;
  bus.on("run", (change) => tellMembers(clients, change));
  bus.on("changed", (topic) => clients.to(ALL_RUNS).emit("changed", topic));
  bus.on("log", (jobId, chunks) => tellViewers(clients, jobId, chunks));
  bus.on("access", (userId, waitFor) => {
    for (const watcher of watchers) if (watcher.actor.id === userId) waitFor(watcher.recheck());
  });
  setInterval(() => {
    for (const watcher of watchers) void watcher.recheck();
  }, EXPIRY_CHECK_MS).unref();
}
