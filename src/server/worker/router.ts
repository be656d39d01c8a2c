import { mutation, query, router } from "../trpc/procedures";
import { listWorkers } from "./list";
import { removeWorker } from "./remove";
import { drainWorker, pauseWorker, resumeWorker } from "./set-mode";

export const workerRouter = router({
  list: query(listWorkers),
  drain: mutation(drainWorker),
  pause: mutation(pauseWorker),
  resume: mutation(resumeWorker),
  remove: mutation(removeWorker),
});
