import { io } from "socket.io-client";
import type { LogGrowth } from "@/protocol/realtime";
import { connectTo } from "../../tests/support";
import { now } from "./simulated-worker";

const { url, token, runs } = JSON.parse(process.argv[2]);
const api = connectTo(url, { authorization: `Bearer ${token}` });

/** Watches a run and all of its jobs' logs as a page does: a line that does not come along is fetched. */
async function watchLogs(run: string, onLine: (delayMs: number) => void) {
  const socket = io(url, { auth: { token }, transports: ["websocket"], forceNew: true });
  const seen = new Map<string, number>();
  const fetches: Promise<void>[] = [];
  const show = (lines: { text: string }[]) => {
    for (const { text } of lines) onLine(now() - Number.parseInt(text, 10));
  };
  socket.on("log:grew", ({ jobId, lineCount, tail }: LogGrowth) => {
    const from = seen.get(jobId) ?? lineCount - tail.length;
    const count = lineCount - tail.length - from;
    seen.set(jobId, lineCount);
    show(tail);
    if (count > 0) fetches.push(api.log.lines.query({ jobId, from, count }).then(({ lines }) => show(lines)));
  });
  await socket.emitWithAck("runs:watch", run);
  for (const { id } of await api.run.jobs.query({ run })) await socket.emitWithAck("log:watch", id);
  return { seen, close: () => Promise.all(fetches).finally(() => socket.close()) };
}

const delays: number[] = [];
let isMeasuring = false;
const viewers = await Promise.all(runs.map((run) => watchLogs(run, (ms) => isMeasuring && delays.push(ms))));
process.send("ready");
process.on("message", async (word) => {
  isMeasuring = word === "measure";
  if (word !== "end") return;
  await Promise.all(viewers.map((viewer) => viewer.close()));
  process.send({ delays, seen: Object.fromEntries(viewers.flatMap(({ seen }) => [...seen])) }, () => process.exit());
});
process.on("disconnect", () => process.exit());
