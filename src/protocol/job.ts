import type { AgentCredential } from "@/core/agents/credentials";
import type { PromptVia } from "@/core/agents/definition";
import type { TokenPrices } from "@/core/agents/spending";
import type { Confinement } from "@/core/network/settings";
import type { SecretFile } from "@/core/project/files";
import type { Service } from "@/core/project/services";

export interface Variable {
  name: string;
  value: string;
  /** Redacted from all output. */
  isSecret: boolean;
}

export interface Submodule {
  path: string;
  commit: string;
}

export interface HookSpec {
  name: string;
  commands: string[];
  variables: Record<string, string>;
  /** For each command. */
  timeoutMs: number;
}

interface JobBase {
  id: string;
  lease: string;
  projectId: string;
  /** The commit to check out. */
  commit: string;
  /** The hub's shallow boundary, for the `shallow` file of the mirror and of each git folder. */
  shallow: string[];
  variables: Variable[];
  /** `keepsCaches`: no agent has had a hand in `commit`, so later set-ups may start from this one's downloads. */
  setup: { command: string; inputs: string[] | null; timeoutMs: number; keepsCaches: boolean } | null;
  services: Service[];
  /** It runs before an iteration's agent, or in place of the checks. */
  hook?: HookSpec;
  files: SecretFile[];
  /** Outer ones first. Their commits come in the job's pack. */
  submodules: Submodule[];
  lfsObjects: string[];
  sandbox: boolean;
  confinement: Confinement;
}

export interface JobAgent {
  name: string;
  command: string | null;
  model: string | null;
  /** Added to its command line, one word each. */
  flags: string[];
  /** For a custom command. Every other agent has its own way. */
  promptVia: PromptVia;
  /** It replaces any that the job's variables hold. Null: those sign it in, or else the worker's shared login. */
  credential: AgentCredential | null;
  /** It is ended once it has spent this. Null: no limit. Nor does one apply under a subscription. */
  budgetUsd: number | null;
  /** Of `model`. Null: unknown, so the worker asks for those of the model that answers. */
  prices: TokenPrices | null;
}

/** For `$RALPH_BIN emit`, in a run without a PRD. */
export interface LoopSpec {
  /** The routes that it accepts. */
  steps: string[];
  request: string;
  /** The prompt has SANDBOX_TREE in place of the workspace's path. */
  namesTree: boolean;
}

export interface IterationJob extends JobBase {
  kind: "iteration";
  /** The run branch's head, and the parent of every snapshot. `commit` is it, or a child with earlier work. */
  base: string;
  /** If set, `commit` lies on an older base, and the agent finds `git merge base` in progress with its conflicts. */
  mergeInProgress: boolean;
  /** The sandbox lets the agent read the repository, and no more. */
  readOnly?: boolean;
  /** The name of the branch that HEAD is on inside the workspace. */
  branch: string;
  /** The PRD and progress files: part of each snapshot even if ignored. */
  ownedPaths: string[];
  /** False when `commit` holds an agent's own work: it may have broken the set-up, and has to get in to mend it. */
  setupMustPass: boolean;
  agent: JobAgent;
  prompt: string;
  loop?: LoopSpec;
  /** The RALPH_* variables. The worker adds those that name its own paths. Paths are relative to the workspace. */
  context: Record<string, string>;
  timeoutMs: number;
  idleTimeoutMs: number;
}

export interface CheckSpec {
  name: string;
  command: string;
  folder: string;
  timeoutMs: number;
  advisory: boolean;
  keep: string[];
  /** Run it once more, on a clean tree, if it fails. */
  retry: boolean;
}

export interface ChecksJob extends JobBase {
  kind: "checks";
  checks: CheckSpec[];
}

export type JobSpec = IterationJob | ChecksJob;
