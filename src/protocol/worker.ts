import { z } from "zod";
import type { AgentCredential } from "@/core/agents/credentials";
import type { PromptVia } from "@/core/agents/definition";
import { agentFailureSchema } from "@/core/agents/events";
import type { TokenPrices } from "@/core/agents/spending";
import { spendingSchema } from "@/core/agents/spending-schema";
import { checkResultSchema } from "@/core/checks";
import { labelsSchema } from "@/core/fleet/labels";
import type { Confinement } from "@/core/network/settings";
import type { SecretFile } from "@/core/project/files";
import type { Service } from "@/core/project/services";
import { emittedSchema, MAX_EVENTS } from "@/core/workflow/events";
import type { blockedSchema } from "./confinement";
import { vitalsSchema } from "./fleet";
import { logChunkSchema, MAX_CHUNK_BYTES } from "./log";

export const PROTOCOL_VERSION = 2;
export const WORKER_NAMESPACE = "/worker";

export const commitSchema = z.string().regex(/^[0-9a-f]{40}$/, "Use a full commit id");
const leaseSchema = z.uuid();

export const workerDescriptionSchema = z.object({
  name: z.string().max(200),
  /** Of ralph-fleet. */
  version: z.string().max(100),
  labels: labelsSchema,
  slots: z.number().int().positive(),
  /** Installed agents. "command" is always among them. */
  agents: z.array(
    z.object({
      name: z.string().regex(/^[a-z][a-z0-9-]*$/),
      path: z.string().nullable(),
      /** Null until the program has been asked, and if it does not say. */
      version: z.string().max(100).nullish(),
      /** The machine's user has a login that runs could borrow. */
      signedIn: z.boolean().optional(),
      /** The machine's owner agreed to runs using the login that is there. */
      sharesLogin: z.boolean(),
    }),
  ),
  /** Why the sandbox cannot start, with the fix. Null when it works. */
  sandboxProblem: z.string().nullable(),
  /** While it is set, the worker is given no job. */
  diskProblem: z.string().nullish(),
});
export type WorkerDescription = z.infer<typeof workerDescriptionSchema>;

export const helloSchema = z.object({
  protocolVersion: z.number(),
  /** A secret kept in the worker's folder. Its id follows from it, and so is the same after a restart. */
  key: z.uuid(),
  /** It takes no new job, and ends after its last. */
  isLeaving: z.boolean(),
  vitals: vitalsSchema,
  description: workerDescriptionSchema,
  /** Jobs still running, or found on disk and about to be salvaged. The worker's other jobs are requeued at once. */
  leases: z.array(leaseSchema),
});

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
  /** The RALPH_* variables. The worker adds RALPH_PROMPT_PATH. Paths are relative to the workspace. */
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

export const MAX_FINAL_MESSAGE_CHARS = 64_000;

export const jobResultSchema = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("iteration"),
    /**
     * "lingered": it gave its result but did not exit, and was ended. That counts as a clean exit.
     * "halted": the worker ended it for the reason in `failure`, such as its budget.
     */
    end: z.enum(["exited", "lingered", "halted", "timeout", "idle", "cancelled"]),
    /** 128 + n for signal n. Null when the worker ended it. */
    exitCode: z.number().int().nullable(),
    /** The end of the top-level agent's final message. */
    finalMessage: z.string().max(MAX_FINAL_MESSAGE_CHARS),
    /** That message holds the completion marker in a place that counts. */
    promised: z.boolean(),
    events: z.array(emittedSchema).max(MAX_EVENTS).optional(),
    failure: agentFailureSchema.nullable(),
    stderrTail: z.string().max(8_000),
    /** Which limit of the sandbox it went over, in a sentence. That fails the iteration. */
    limit: z.string().max(8_000).nullish(),
    ...spendingSchema.shape,
  }),
  z.object({
    kind: z.literal("checks"),
    /** Every check in order; or, if the set-up failed, that alone, under SETUP_CHECK_NAME. */
    checks: z.array(checkResultSchema),
  }),
  z.object({
    kind: z.literal("fault"),
    /** "interrupted": the worker was shut down or killed. "cancelled": before there was anything else to report. */
    code: z.enum([
      "sandbox",
      "agent_missing",
      "not_signed_in",
      "setup",
      "hook",
      "workspace",
      "interrupted",
      "cancelled",
    ]),
    /** For a person, with the fix. */
    message: z.string().max(10_000),
    /** What an agent had used before the fault. It is in no other result, so it counts. */
    spending: spendingSchema.optional(),
  }),
]);
export type JobResult = z.infer<typeof jobResultSchema>;

export const claimSchema = z.object({ slot: z.number().int().min(0) });
export const heartbeatSchema = z.object({
  leases: z.array(leaseSchema),
  vitals: vitalsSchema,
  /** What each lease's agent has used so far, which counts if this is the last that is heard of it. */
  spending: z.record(leaseSchema, spendingSchema),
});
export const pricesRequestSchema = z.object({ lease: leaseSchema, model: z.string().max(200) });
const chunkHeadSchema = logChunkSchema.omit({ bytes: true }).extend({ size: z.int().positive().max(MAX_CHUNK_BYTES) });
/** `bytes` is the content of all the chunks, in order. */
export const appendLogsSchema = z
  .object({
    logs: z.array(z.object({ lease: leaseSchema, chunks: z.array(chunkHeadSchema) })),
    bytes: z.instanceof(Uint8Array),
  })
  .refine(
    ({ logs, bytes }) => logs.flatMap(({ chunks }) => chunks).reduce((sum, { size }) => sum + size, 0) === bytes.length,
    "The chunks' sizes do not add up to the bytes",
  );
export const finishSchema = z.object({ lease: leaseSchema, result: jobResultSchema });
export const objectsRequestSchema = z.object({ haves: z.array(commitSchema).max(256) });

/** The largest socket message. An appendLogs must stay under half of it. */
export const MAX_MESSAGE_BYTES = 8 * 1024 * 1024;

/** "stale": the lease is gone, so stop that job. "refused" is final; "failed" is worth another try. */
export type Reply<Value = null> =
  { ok: true; value: Value } | { ok: false; error: "stale" | "refused" | "failed"; message: string };

/** `stale`: stop, keep the work by a last snapshot, report nothing. `cancelled`: stop, snapshot, and finish. */
export interface LeaseNews {
  stale: string[];
  cancelled: string[];
}

type Call<Input, Output = null> = (input: Input, acknowledge: (reply: Reply<Output>) => void) => void;

/**
 * A worker connects over a WebSocket with `auth: { token }`, and says hello after every connect before anything else.
 * Each call is safe to repeat when its reply was lost.
 */
export interface WorkerCalls {
  hello: Call<z.infer<typeof helloSchema>, LeaseNews & { heartbeatMs: number }>;
  /** One per free slot. Answered when there is a job, however long that takes; forgotten on a disconnect. */
  claim: Call<z.infer<typeof claimSchema>, JobSpec>;
  /** Takes back the claims that are not answered yet, or a worker that leaves would be handed its own jobs again. */
  withdraw: Call<null>;
  heartbeat: Call<z.infer<typeof heartbeatSchema>, LeaseNews>;
  /** Answered once the chunks are stored. Those under a stale lease are dropped. Send one call at a time. */
  appendLogs: Call<z.infer<typeof appendLogsSchema>, Pick<LeaseNews, "stale">>;
  /** A job's sandbox refused a host. */
  blocked: Call<z.infer<typeof blockedSchema>>;
  /** Whether no earlier round of checks still uses one of this one's forwarded services. */
  hasForwardTurn: Call<{ lease: string }, boolean>;
  /** Of a model that has answered an agent whose job came without prices. */
  prices: Call<z.infer<typeof pricesRequestSchema>, TokenPrices | null>;
  /** The worker's description is out of date, and the server should ask for it. */
  changed: Call<null>;
  /** After the last chunk and the last snapshot were acknowledged. */
  finish: Call<z.infer<typeof finishSchema>>;
}

export interface ServerCalls {
  cancel: (lease: string) => void;
  /** A person has allowed a host while the job runs. */
  allow: (lease: string, host: string) => void;
  /** Stop every job, snapshot it and finish, so that it goes on elsewhere. */
  handBack: () => void;
  /** The worker has to end, and may not come back by itself. */
  expelled: (reason: string) => void;
  ping: (acknowledge: () => void) => void;
  /** Look again at what is installed. */
  describe: (acknowledge: (description: WorkerDescription) => void) => void;
}

/** Bulk data goes over HTTP with `Authorization: Bearer TOKEN` and WORKER_KEY_HEADER. Status 409 means that the lease is stale. */
export const workerRoutes = {
  /** POST objectsRequestSchema as JSON. Answers a git pack with the job's `commit` and `base`, less the haves. */
  objects: (lease: string) => `/api/worker/${lease}/objects`,
  /**
   * PUT a git pack with `commit` and what it adds to its one parent. The last one is the iteration's work.
   * Under a stale lease it is still kept, under a ref that moves nothing, and answered with 200.
   */
  snapshot: (lease: string, commit: string) => `/api/worker/${lease}/snapshot/${commit}`,
  /** GET or PUT the content of a Git LFS object. */
  lfs: (lease: string, oid: string) => `/api/worker/${lease}/lfs/${oid}`,
  /** PUT a file that a check keeps as evidence. */
  evidence: (lease: string, index: number) => `/api/worker/${lease}/evidence/${index}`,
};

export const MAX_EVIDENCE_BYTES = 100 * 1024 * 1024;
export const MAX_EVIDENCE_FILES = 200;
