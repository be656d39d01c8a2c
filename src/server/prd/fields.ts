import { z } from "zod";
import { repositoryPathSchema } from "@/core/checks";

export const prdInputSchema = z.object({ prdId: z.string() });
export const versionSchema = z
  .number()
  .int()
  .min(1)
  .max(2 ** 31 - 1);

/** A run that is to take the change even if it has ended. Runs that are going take it anyway. */
export const runNameSchema = z.string().min(1).max(200).optional();

export const importSchema = z.object({
  projectId: z.string(),
  /** The file's place on a run branch. Without `text`, it is read from the default branch. */
  path: repositoryPathSchema,
  text: z.string().optional(),
  /** The PRD to update. Left out: the one with the same path and name, or else a new one. */
  prdId: z.string().optional(),
});
