import { once } from "node:events";
import { createServer } from "node:http";
import { Server } from "socket.io";
import { io } from "socket.io-client";
import { expect, onTestFinished, test } from "vitest";
import { tellViewers } from "@/server/realtime/tell-viewers";
import { logRoom } from "@/server/realtime/watcher";
import { waitFor } from "../support";

/** What a viewer hears of so many lines, all stored in one tick. */
async function burst(count, line) {
  const http = createServer();
  const server = new Server(http);
  await once(http.listen(0, "127.0.0.1"), "listening");
  const heard = [];
  const viewer = io(`http://127.0.0.1:${http.address().port}`, { transports: ["websocket"] });
  viewer.on("log:grew", (growth) => heard.push(growth));
  onTestFinished(() => viewer.close() && server.close());
  const socket = await new Promise((resolve) => server.on("connection", resolve));
  await socket.join(logRoom("job"));
  const chunk = { lineCount: 1, stream: "stdout", at: 0, bytes: Buffer.from(`${line}\n`) };
  for (let firstLine = 0; firstLine < count; firstLine++) tellViewers(server.of("/"), "job", [{ ...chunk, firstLine }]);
  await waitFor(() => heard.length === count);
  return heard;
}

test("many short lines at once reach a viewer without a fetch", async () => {
  expect((await burst(200, "short")).map(({ tail }) => tail[0]?.text)).toEqual(Array(200).fill("short"));
});

test("a viewer with megabytes to take is told only how long the log is", async () => {
  const heard = await burst(30, "x".repeat(100_000));
  expect(heard[0].tail).toHaveLength(1);
  expect(heard.at(-1)).toEqual({ jobId: "job", lineCount: 30, tail: [] });
});
