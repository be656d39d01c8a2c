import { mutation, query, router } from "../trpc/procedures";
import { listActivity } from "./activity";
import { adjustRun, followUpRun, pauseRun, resumeRun, stopRun } from "./controls";
import { getRun } from "./get";
import { listJobs } from "./jobs";
import { listRuns } from "./list";
import { planRun } from "./plan";
import { restartRun } from "./restart";
import { startRun } from "./start";

export const runRouter = router({
  get: query(getRun),
  list: query(listRuns),
  jobs: query(listJobs),
  activity: query(listActivity),
  plan: mutation(planRun),
  start: mutation(startRun),
  restart: mutation(restartRun),
  pause: mutation(pauseRun),
  stop: mutation(stopRun),
  resume: mutation(resumeRun),
  adjust: mutation(adjustRun),
  followUp: mutation(followUpRun),
});
