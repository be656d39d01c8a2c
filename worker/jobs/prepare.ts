import { type Checkout, createRepository, excludeInRepository } from "../workspace/agent-repository";
import { downloadLfsObjects } from "../workspace/lfs";
import { placeFiles } from "../workspace/secret-files";
import { discardOutput } from "../workspace/setup-output";
import { checkOutSubmodules } from "../workspace/submodules";
import type { JobContext } from "./context";
import type { CommandOutcome } from "./project-command";
import { provideSetup, type SetupOutcome } from "./setup";

export async function fetchObjects({
  job,
  project,
  server,
  stop,
}: Omit<JobContext, "workspace" | "log" | "network" | "limits">): Promise<void> {
  const commits = job.kind === "iteration" ? [job.commit, job.base] : [job.commit];
  commits.push(...job.submodules.map(({ commit }) => commit));
  await project.mirror.ensure(commits, job.shallow, (haves, file) =>
    server.downloadObjects(job.lease, haves, file, stop),
  );
  await downloadLfsObjects(project.mirror.objects, job.lfsObjects, (oid, save) =>
    server.downloadLfsObject(job.lease, oid, save, stop),
  );
}

/** Fills a clean workspace with the job's commit and the set-up's output. Resolves to the set-up's failure, if any. */
export async function prepare(context: JobContext): Promise<CommandOutcome | null> {
  const { job, project, workspace } = context;
  const checkOut = () => project.inTurn.add(() => workspace.checkOut(job.commit, job.shallow));
  await checkOut().catch(async () => {
    // A power cut may have damaged the mirror or the index. A second failure is real.
    project.mirror.distrust();
    await fetchObjects(context);
    await workspace.wipe();
    await checkOut();
  });
  const isIteration = job.kind === "iteration";
  const checkout: Checkout = {
    commit: job.commit,
    shallow: job.shallow,
    branch: isIteration ? job.branch : "checks",
    merge: isIteration && job.mergeInProgress ? job.base : null,
  };
  await checkOutSubmodules(workspace, job.submodules, job.shallow);
  await createRepository(workspace, checkout);
  let outcome: SetupOutcome = { excluded: [], failure: null };
  if (job.setup) {
    outcome = await provideSetup(context, job.setup);
  } else {
    await discardOutput(workspace);
  }
  workspace.mark();
  // After the mark, so that cleaning removes them wherever they are.
  const skipped = placeFiles(workspace, job.files);
  for (const path of skipped) context.log.note(`The secret file ${path} is left out: something else is in its place.`);
  const excluded = [
    ...outcome.excluded,
    ...job.files.map(({ path }) => path).filter((path) => !skipped.includes(path)),
  ];
  if (excluded.length > 0) excludeInRepository(workspace, excluded);
  workspace.exclude(excluded);
  context.stop.throwIfAborted();
  return outcome.failure;
}
