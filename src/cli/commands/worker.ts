import { dataFolder } from "@/node/home";
import { runWorker } from "../../../worker/main";
import { badInput } from "../failures";

export default function worker(flags: { url: string; token?: string; slots?: number }): Promise<void> {
  const token = (flags.token ?? process.env.RALPH_FLEET_WORKER_TOKEN)?.trim();
  if (!token) throw badInput("A worker needs a token: set RALPH_FLEET_WORKER_TOKEN, or pass --token.");
  // Other users can read a process's arguments for as long as it runs, and a title replaces them.
  if (flags.token) process.title = [process.argv0, ...process.argv.slice(1)].join(" ").replaceAll(token, "*");
  return runWorker({ url: flags.url, token, slots: flags.slots, home: dataFolder() });
}
