import { z } from "zod";

/** "draining": it finishes its jobs and gets no more. "paused": it has handed its jobs back, and gets no more. */
export type WorkerMode = "active" | "draining" | "paused";

/** The mode, or what overrides it: "drained" has no job left, and "leaving" was told to end on its own machine. */
export type WorkerState = WorkerMode | "drained" | "leaving" | "offline";

const room = z.object({ freeBytes: z.number().min(0), totalBytes: z.number().min(0) });
export const vitalsSchema = z.object({ disk: room, memory: room });
export type Vitals = z.infer<typeof vitalsSchema>;

/** Carries the worker's key on each HTTP request. */
export const WORKER_KEY_HEADER = "x-ralph-worker-key";
