import { isModelCredential } from "@/core/agents";
import { PROVIDERS } from "@/core/agents/providers";
import type { JobSpec, Variable } from "@/protocol/job";
import type { JobLimits } from "../limits/job-limits";
import type { ServerLink } from "../link/server-link";
import type { Machine } from "../machine";
import type { JobNetwork } from "../network/job-network";
import type { JobLog } from "../output/job-log";
import type { Project } from "../workspace/project";
import type { Workspace } from "../workspace/workspace";

/** Why a job is told to stop: the reason of its abort signal. */
export type StopReason = "cancelled" | "stale" | "interrupted";

export interface JobContext<Job extends JobSpec = JobSpec> {
  job: Job;
  machine: Machine;
  server: ServerLink;
  project: Project;
  workspace: Workspace;
  log: JobLog;
  network: JobNetwork;
  limits: JobLimits;
  stop: AbortSignal;
}

export function toEnvironment(variables: Variable[]): Record<string, string> {
  return Object.fromEntries(variables.map(({ name, value }) => [name, value]));
}

/** For the checks. */
export function withoutModelCredentials(variables: Variable[]): Record<string, string> {
  return toEnvironment(variables.filter((variable) => !isModelCredential(variable.name)));
}

/** A stored credential's address comes only with iterations, which would then not share the checks' set-up. */
export function setupVariables(variables: Variable[]): Record<string, string> {
  const isAddress = (name: string) => PROVIDERS.some(({ baseUrlVariable }) => baseUrlVariable === name);
  return withoutModelCredentials(variables.filter(({ name }) => !isAddress(name)));
}

export function fixedEnvironment({ launcher, inside }: Workspace): Record<string, string> {
  return { ...launcher.sandbox.environment, HOME: inside.home };
}
