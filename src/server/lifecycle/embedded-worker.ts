import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { binPath } from "@/node/package";
import type { Output } from "./output";
import { supervise } from "./supervise";

/** Time to hand in the snapshots of the running iterations. */
const GRACE_MS = 30_000;

interface EmbeddedWorker extends Output {
  home: string;
  url: string;
  token: string;
  slots: number | undefined;
}

export function startEmbeddedWorker({ home, url, token, slots, logger, say }: EmbeddedWorker) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("RALPH_FLEET_"));
  const env = {
    ...Object.fromEntries(inherited),
    NODE_ENV: process.env.NODE_ENV,
    RALPH_FLEET_HOME: home,
    RALPH_FLEET_MIN_FREE_MB: process.env.RALPH_FLEET_MIN_FREE_MB,
    RALPH_FLEET_WORKER_TOKEN: token,
  };
  const args = [binPath, "worker", "--url", url, ...(slots === undefined ? [] : ["--slots", String(slots)])];
  return supervise({
    name: "The worker",
    logger,
    stopSignals: [["SIGINT", GRACE_MS]],
    async start() {
      // Detached, so that Ctrl+C reaches only the server, which stops things in order.
      // The worker leaves when the IPC channel closes, however the server ended.
      const child = spawn(process.execPath, args, {
        cwd: home,
        env,
        detached: true,
        stdio: ["ignore", "pipe", "pipe", "ipc"],
      });
      await once(child, "spawn");
      for (const input of [child.stdout, child.stderr]) if (input) createInterface({ input }).on("line", say);
      return child;
    },
  });
}
