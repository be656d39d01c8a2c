import { existsSync, utimesSync } from "node:fs";
import { join } from "node:path";
import type { Spending } from "@/core/agents/spending";
import { messageOf } from "@/core/errors";
import { secretsOf } from "@/core/project/secrets";
import type { JobSpec } from "@/protocol/job";
import type { JobResult } from "@/protocol/job-result";
import type { LeaseNews } from "@/protocol/worker";
import { planLaunch } from "../agents/launch";
import { Ledger } from "../agents/ledger";
import { Fault } from "../fault";
import { ifPresent, listFolder, readRecord } from "../files";
import { blameFullDisk } from "../limits/blame-disk";
import { emptyTrash, isDisused, moveToTrash } from "../limits/disk";
import { JobLimits } from "../limits/job-limits";
import { Refusal } from "../link/connection";
import type { ServerLink } from "../link/server-link";
import type { Machine } from "../machine";
import type { JobNetwork } from "../network/job-network";
import { JobLog } from "../output/job-log";
import { lastChars } from "../output/tail";
import type { Sandboxes } from "../sandbox/sandboxes";
import { Project, WORK_RECORD } from "../workspace/project";
import type { Workspace } from "../workspace/workspace";
import { runChecks } from "./checks";
import type { JobContext, StopReason } from "./context";
import { handIn, type IterationRecord } from "./hand-in";
import { runIteration } from "./iteration";
import { openNetwork } from "./open-network";
import { fetchObjects } from "./prepare";
import { servicePrograms } from "./services";

const MAX_FAULT_CHARS = 10_000;
const INTERRUPTED: JobResult = { kind: "fault", code: "interrupted", message: "The worker stopped during this job." };
const CANCELLED: JobResult = { kind: "fault", code: "cancelled", message: "The job was cancelled." };

export interface JobRunnerOptions {
  folder: string;
  machine: Machine;
  sandboxes: Sandboxes;
  server: ServerLink;
  snapshotIntervalMs: number;
  report(message: string): void;
  /** In place of the usual round of checks. */
  runChecks?: typeof runChecks;
}

/** Takes jobs from their claim to their finish. */
export class JobRunner {
  private readonly projects = new Map<string, Project>();
  private readonly running = new Map<string, AbortController>();
  private readonly active = new Map<string, { projectId: string; network: JobNetwork }>();
  private readonly leftovers: { project: Project; workspace: Workspace; work: IterationRecord }[] = [];
  private readonly ledger: Ledger;

  constructor(private readonly options: JobRunnerOptions) {
    for (const project of listFolder(join(options.folder, "projects")).map((id) => this.project(id))) {
      for (const workspace of project.unsalvaged) {
        const work = readRecord<IterationRecord>(workspace.path(WORK_RECORD));
        if (!work) continue;
        this.leftovers.push({ project, workspace, work });
        this.running.set(work.lease, new AbortController());
      }
    }
    this.ledger = new Ledger(join(options.folder, "spending"));
    this.ledger.keepOnly(this.leases());
  }

  /** Of the jobs that are running, or are still to be salvaged. */
  leases(): string[] {
    return [...this.running.keys()];
  }

  spending(): Record<string, Spending> {
    return this.ledger.all();
  }

  hear({ stale, cancelled }: LeaseNews): void {
    for (const lease of stale) this.stop(lease, "stale");
    for (const lease of cancelled) this.stop(lease, "cancelled");
  }

  allow(lease: string, host: string): void {
    this.active.get(lease)?.network.allow(host);
  }

  /** Removes all that is kept of the projects that have had no job for this long. */
  async prune(maxIdleMs: number): Promise<void> {
    const { folder, sandboxes } = this.options;
    const busy = [...this.active.values()].map(({ projectId }) => projectId);
    const old = [...this.projects].filter(([id]) => !busy.includes(id) && isDisused(this.folderOf(id), maxIdleMs));
    for (const [id] of old) {
      moveToTrash(folder, this.folderOf(id));
      this.projects.delete(id);
    }
    await Promise.all(old.map(([, project]) => project.rest()));
    await emptyTrash(folder, sandboxes.unconfined);
  }

  interrupt(): void {
    for (const lease of this.leases()) this.stop(lease, "interrupted");
  }

  /** Hands in the work that an earlier process left on disk. */
  async salvage(): Promise<void> {
    const { server, report } = this.options;
    const salvaged = this.leftovers.splice(0).map(async ({ project, workspace, work }) => {
      await handIn(server, workspace, work).catch((error) => report(messageOf(error)));
      await giveBack(project, workspace);
      await this.finish(work.lease, INTERRUPTED);
    });
    await Promise.all(salvaged);
  }

  /** Never rejects: whatever goes wrong becomes the job's result. */
  async run(job: JobSpec): Promise<void> {
    const stopping = new AbortController();
    const stop = stopping.signal;
    this.running.set(job.lease, stopping);
    const secrets = secretsOf(job.variables, job.files);
    const log = new JobLog(
      secrets.map((secret) => secret.value),
      (chunks) =>
        this.options.server.appendLog(job.lease, chunks).catch((error) => {
          if (error instanceof Refusal && error.isStale) this.stop(job.lease, "stale");
          else if (error instanceof Refusal) this.options.report(`The server refused a job's output: ${error.message}`);
          throw error;
        }),
    );
    const outcome = await this.perform(job, log, stop).catch((error): JobResult | null => {
      // Unreported, the job is still this worker's when it starts again and salvages the work.
      if (stop.reason === "interrupted" && error instanceof Fault && error.code === "workspace") return null;
      if (stop.aborted && !(error instanceof Fault)) return stop.reason === "cancelled" ? CANCELLED : INTERRUPTED;
      const message = lastChars(log.redact(messageOf(error)), MAX_FAULT_CHARS);
      return { kind: "fault", code: error instanceof Fault ? error.code : "workspace", message };
    });
    const result = outcome && blameFullDisk(outcome, this.options.folder);
    ifPresent(() => utimesSync(this.folderOf(job.projectId), new Date(), new Date()));
    this.active.delete(job.lease);
    await log.flush();
    await this.finish(job.lease, result);
  }

  /** Ends every process that waits for a job. */
  async rest(): Promise<void> {
    await Promise.all([...this.projects.values()].map((project) => project.rest()));
  }

  private async perform(job: JobSpec, log: JobLog, stop: AbortSignal): Promise<JobResult> {
    const { machine, server, sandboxes, snapshotIntervalMs } = this.options;
    const problem = job.sandbox ? await sandboxes.problem() : null;
    if (problem) throw new Fault("sandbox", problem);
    const project = this.project(job.projectId);
    const limits = new JobLimits(job.confinement);
    const network = openNetwork({ job, machine, server, log });
    this.active.set(job.lease, { projectId: job.projectId, network });
    const inWorkspace = async (shown: string[], work: (context: JobContext) => Promise<JobResult>) => {
      const fetched = fetchObjects({ job, machine, project, server, stop });
      fetched.catch(() => {});
      const workspace = await project.acquire(job.sandbox ? "confined" : "unconfined");
      try {
        workspace.warmUp(shown);
        await fetched;
        return await work({ job, machine, server, project, workspace, log, stop, network, limits });
      } finally {
        await giveBack(project, workspace);
      }
    };
    if (job.kind === "checks")
      return inWorkspace(servicePrograms(job, machine), (context) =>
        (this.options.runChecks ?? runChecks)({ ...context, job }),
      );
    const launch = planLaunch(job, machine, (spending) => this.ledger.note(job.lease, spending));
    launch.shown.push(...servicePrograms(job, machine));
    return inWorkspace(launch.shown, (context) => runIteration({ ...context, job }, launch, snapshotIntervalMs));
  }

  private async finish(lease: string, result: JobResult | null): Promise<void> {
    const { server, report } = this.options;
    if (result && this.running.get(lease)?.signal.reason !== "stale") {
      const told = result.kind === "fault" ? { ...result, spending: this.ledger.read(lease) } : result;
      await server.finish(lease, told).catch((error) => {
        if (error instanceof Refusal && !error.isStale) report(`The server refused a job's result: ${error.message}`);
      });
    }
    if (result) this.ledger.close(lease);
    this.running.delete(lease);
  }

  private stop(lease: string, reason: StopReason): void {
    this.running.get(lease)?.abort(reason);
  }

  private folderOf(id: string): string {
    if (!/^[\w-]+$/.test(id)) throw new Error(`"${id}" is not a project id.`);
    return join(this.options.folder, "projects", id);
  }

  private project(id: string): Project {
    const project = this.projects.get(id) ?? new Project(this.folderOf(id), this.options.sandboxes);
    this.projects.set(id, project);
    return project;
  }
}

async function giveBack(project: Project, workspace: Workspace): Promise<void> {
  if (existsSync(workspace.path(WORK_RECORD))) await project.setAside(workspace);
  else project.release(workspace);
}
