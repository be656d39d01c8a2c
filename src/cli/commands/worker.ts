import { dataFolder } from "@/node/home";
import { runWorker } from "../../../worker/main";

export function workerCommand(options: { url: string; token: string; slots?: number }): Promise<void> {
  return runWorker({ ...options, home: dataFolder() });
}
