import { type Checkout, createRepository, excludeInRepository } from "../workspace/agent-repository";
import { discardOutput } from "../workspace/setup-output";
import type { JobContext } from "./context";
import type { CommandOutcome } from "./project-command";
import { provideSetup, type SetupOutcome } from "./setup";

export function fetchObjects({
  job,
  project,
  server,
  stop,
}: Omit<JobContext, "workspace" | "log" | "network" | "limits">): Promise<void> {
  const commits = job.kind === "iteration" ? [job.commit, job.base] : [job.commit];
  return project.mirror.ensure(commits, job.shallow, (haves, file) =>
    server.downloadObjects(job.lease, haves, file, stop),
  );
}

/** Fills a clean workspace with the job's commit and the set-up's output. Resolves to the set-up's failure, if any. */
export async function prepare(context: JobContext): Promise<CommandOutcome | null> {
  const { job, project, workspace } = context;
  await workspace.checkOut(job.commit, job.shallow).catch(async () => {
    // A power cut may have damaged the mirror or the index. A second failure is real.
    project.mirror.distrust();
    await fetchObjects(context);
    await workspace.wipe();
    await workspace.checkOut(job.commit, job.shallow);
  });
  const isIteration = job.kind === "iteration";
  const checkout: Checkout = {
    commit: job.commit,
    shallow: job.shallow,
    branch: isIteration ? job.branch : "checks",
    merge: isIteration && job.mergeInProgress ? job.base : null,
  };
  await createRepository(workspace, checkout);
  let outcome: SetupOutcome = { excluded: [], failure: null };
  if (job.setup) {
    outcome = await provideSetup(context, job.setup);
    excludeInRepository(workspace, outcome.excluded);
  } else {
    await discardOutput(workspace);
  }
  workspace.exclude(outcome.excluded);
  workspace.mark();
  context.stop.throwIfAborted();
  return outcome.failure;
}
