import { z } from "zod";
import type { TokenPrices } from "@/core/agents/spending";
import { spendingSchema } from "@/core/agents/spending-schema";
import { labelsSchema } from "@/core/fleet/labels";
import type { blockedSchema } from "./confinement";
import { vitalsSchema } from "./fleet";
import type { JobSpec } from "./job";
import { jobResultSchema } from "./job-result";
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
