import { z } from "zod";

/** "stdout" and "stderr" are the agent's. "note" is the worker's own word. */
const logStreamSchema = z.enum(["stdout", "stderr", "setup", "check", "note"]);
export type LogStream = z.infer<typeof logStreamSchema>;

export const MAX_CHUNK_BYTES = 2 * 1024 * 1024;

/**
 * No line spans two chunks: a chunk that does not end in a newline ends its last line all the same.
 * So `lineCount` is the number of newlines, plus one if the last byte is not one.
 */
export const logChunkSchema = z.object({
  firstLine: z.number().int().min(0),
  lineCount: z.number().int().positive(),
  stream: logStreamSchema,
  /** Epoch milliseconds at which its first byte was read. */
  at: z.number(),
  bytes: z.instanceof(Uint8Array).refine((bytes) => bytes.length <= MAX_CHUNK_BYTES),
});
export type LogChunk = z.infer<typeof logChunkSchema>;
