import { dataFolder } from "@/node/home";
import { runWorker } from "../../../../worker/main";
import { readWorkerFlags, type WorkerFlags } from "./flags";

export default function startWorker(flags: WorkerFlags): Promise<void> {
  const options = readWorkerFlags(flags);
  // Other users can read a process's arguments for as long as it runs, and a title replaces them.
  if (flags.token) process.title = [process.argv0, ...process.argv.slice(1)].join(" ").replaceAll(options.token, "*");
  return runWorker({ ...options, home: dataFolder(), healthFile: process.env.RALPH_FLEET_HEALTH_FILE });
}
