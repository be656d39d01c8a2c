// The entry point of a thread that does one task on a large PRD. The build makes it a bundle of its own.
import { parentPort, workerData } from "node:worker_threads";
import { type ErrorCode, UserError } from "@/core/errors";
import { TASKS, type TaskName } from "./tasks";

export type Answer = { result: unknown } | { refusal: { code: ErrorCode; message: string } };

function answer({ name, args }: { name: TaskName; args: unknown[] }): Answer {
  try {
    return { result: Reflect.apply(TASKS[name], null, args) };
  } catch (error) {
    // An error loses its class on the way between threads.
    if (error instanceof UserError) return { refusal: { code: error.code, message: error.message } };
    throw error;
  }
}

parentPort?.postMessage(answer(workerData));
