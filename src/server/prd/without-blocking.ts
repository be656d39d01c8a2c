import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import PQueue from "p-queue";
import { UserError } from "@/core/errors";
import { packageRoot } from "@/node/package";
import { TASKS, type TaskName } from "./tasks";
import type { Answer } from "./thread";

/** About 500 stories. A smaller file is done with sooner than a thread has started. */
const LARGE_FILE_CHARACTERS = 200_000;
/** The largest file takes a few hundred megabytes to edit. */
const threads = new PQueue({ concurrency: 2 });

/** Does a task on a large file in a thread, as it can take seconds, in which no other request would be answered. */
export async function withoutBlocking<Name extends TaskName>(
  name: Name,
  ...args: Parameters<(typeof TASKS)[Name]>
): Promise<ReturnType<(typeof TASKS)[Name]>> {
  const [{ path, text }, ...rest] = args;
  if (text.length < LARGE_FILE_CHARACTERS) return Reflect.apply(TASKS[name], null, args);
  const workerData = { name, args: [{ path, text }, ...rest] };
  const messages = await threads.add(() =>
    once(new Worker(join(packageRoot, "dist", "prd-thread.js"), { workerData }), "message"),
  );
  const answer: Answer = messages[0];
  if ("refusal" in answer) throw new UserError(answer.refusal.code, answer.refusal.message);
  return answer.result as ReturnType<(typeof TASKS)[Name]>;
}
