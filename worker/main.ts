import { UserError } from "@/core/errors";
import { type WorkerOptions, work } from "./work";

/**
 * Works until SIGINT, or until the server that started it is gone, and then hands its jobs back. After one SIGTERM it
 * finishes them first. Rejects if the server refuses it.
 */
export async function runWorker(options: WorkerOptions): Promise<void> {
  const stopping = new AbortController();
  const stop = () => stopping.abort();
  const draining = new AbortController();
  const drain = () => (draining.signal.aborted ? stop() : draining.abort());
  process.on("SIGTERM", drain);
  const events = ["SIGINT", "SIGHUP", "disconnect"];
  for (const event of events) process.on(event, stop);
  if (process.send && !process.connected) stop();
  // A server that was killed takes this stream's reader with it.
  process.stderr.on("error", () => {});
  try {
    if (!(await work(options, stopping, draining.signal))) process.exit(1);
    if (stopping.signal.reason instanceof UserError) throw stopping.signal.reason;
  } finally {
    process.off("SIGTERM", drain);
    for (const event of events) process.off(event, stop);
    if (process.connected) process.disconnect();
  }
}
