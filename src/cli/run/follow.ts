import { isAtRest } from "@/core/statuses";
import type { RunChange } from "@/protocol/realtime";
import type { Server } from "../connection/connect";
import { reconnect } from "../connection/reconnect";
import { type RunSocket, watchRun } from "../connection/socket";
import { Unreachable } from "../failures";
import type { Output } from "../output/terminal";
import type { LogReader } from "./log-reader";
import type { RunMirror } from "./run-mirror";

interface Following {
  server: Server;
  mirror: RunMirror;
  logs: LogReader | undefined;
  /** Where a lost connection is reported. */
  output: Output;
  /** It only reads, and so leaves a run that nothing is working on as it is. */
  isReading?: boolean;
  /** Called after each batch of news. False ends the following early. */
  onNews(): boolean;
}

/** Until nothing more happens without a person, through any restart of the server. */
export async function follow(following: Following): Promise<void> {
  const { server, mirror, output, isReading } = following;
  for (let isBack = false; ; isBack = true) {
    let socket: RunSocket | undefined;
    try {
      const { id } = mirror.detail.run;
      socket = await watchRun(server, id);
      if (isBack && !isReading) await server.api.system.wake.mutate();
      if (isReading && (await server.api.system.status.query()).isWorkerAsleep)
        output.line(["yellow", `Its server was interrupted. The run waits for \`ralph-fleet resume ${id}\`.`]);
      if ((await followOn(socket, following)) === "ended") return;
    } catch (error) {
      // A server that is shutting down may answer anything.
      if (socket?.connected !== false && !(error instanceof Unreachable)) throw error;
    } finally {
      socket?.close();
    }
    output.line(["yellow", "The connection to the server is lost. Waiting for it to come back."]);
    await reconnect(server, mirror.detail.settings.parallel ?? 0);
    // Throws if the token is no longer good, which a socket would not tell apart from another outage.
    await mirror.fetch(server.api).catch((error) => {
      if (!(error instanceof Unreachable)) throw error;
    });
    output.line("The server is back.");
  }
}

async function followOn(socket: RunSocket, { server, mirror, logs, onNews }: Following): Promise<"ended" | "lost"> {
  const changes: RunChange[] = [];
  let wake = () => {};
  socket.on("run:changed", (change) => changes.push(change));
  socket.onAny(() => wake()).on("disconnect", () => wake());
  await mirror.fetch(server.api);
  while (socket.connected) {
    const news = new Promise<void>((resolve) => {
      wake = resolve;
    });
    for (const change of changes.splice(0)) await mirror.apply(change, server.api);
    const isOver = isAtRest(mirror.detail.run.status);
    await logs?.read(server.api, isOver ? undefined : socket);
    if (!onNews() || isOver) return "ended";
    await news;
  }
  return "lost";
}
