import { readFileSync } from "node:fs";
import { onTestFinished } from "vitest";
import { homePaths } from "@/node/home";
import { binPath } from "@/node/package";
import { startProgram } from "./programs";
import { temporaryFolder } from "./temporary";
import { waitFor } from "./wait-for";

/** A worker of its own beside the server, until the test ends. */
export function startWorker(
  server,
  { home = temporaryFolder("worker"), url = server.url, token = "", flags = [] } = {},
) {
  const env = {
    RALPH_FLEET_HOME: home,
    RALPH_FLEET_WORKER_TOKEN: token || readFileSync(homePaths(server.home).workerToken, "utf8").trim(),
  };
  const worker = startProgram(process.execPath, [binPath, "worker", "--url", url, "--slots", "4", ...flags], { env });
  onTestFinished(async () => {
    worker.child.kill("SIGINT");
    await worker.finished;
  });
  return { ...worker, home, connected: () => waitFor(() => worker.seen.stderr.includes("Connected")) };
}
