import { z } from "zod";

export const MAX_DURATION_MS = 20 * 24 * 3_600_000;
export const durationMsSchema = z.number().int().positive().max(MAX_DURATION_MS, "Use a time of at most 20 days");

export const shellCommandSchema = z
  .string()
  .trim()
  .min(1, "A command cannot be empty")
  .max(64_000)
  .refine((command) => !command.includes("\0"), "A command cannot hold a NUL character");

/** A path inside a repository, in git's own spelling. */
export const repositoryPathSchema = z
  .string()
  .max(1024)
  .transform((path) => path.replace(/^(\.\/)+|\/+$/g, ""))
  .refine(
    (path) => !path.includes("\0") && path.split("/").every((part) => !/^(|\.|\.\.|\.git)$/i.test(part)),
    "Use a relative path inside the repository",
  );

export const checkSchema = z.strictObject({
  command: shellCommandSchema,
  /** Defaults to the command. */
  name: z.string().trim().min(1).max(200).optional(),
  /** Defaults to the checkTimeoutMs setting. */
  timeoutMs: durationMsSchema.optional(),
  folder: z.union([z.literal("."), repositoryPathSchema]).optional(),
  /** Globs. The check runs only for a change that touches one. */
  paths: z.array(z.string().min(1)).max(100).optional(),
  /** Shown, but never blocks a landing. */
  advisory: z.boolean().optional(),
  /** Globs of files to keep as evidence, relative to the repository. */
  keep: z.array(z.string().min(1)).max(100).optional(),
});
export type Check = z.infer<typeof checkSchema>;

export const checkResultSchema = z.object({
  name: z.string(),
  command: z.string(),
  advisory: z.boolean(),
  /** "flaky": failed, then passed on the same commit. */
  outcome: z.enum(["passed", "flaky", "failed", "timeout"]),
  exitCode: z.number().int().nullable(),
  durationMs: z.number(),
  /** Its output, both attempts included, in the job's log. */
  firstLine: z.number().int(),
  lineCount: z.number().int(),
  /** The end of a failed attempt's output, for the next prompt. */
  tail: z.string().max(8_000),
  /** Evidence. `index` is unique within the job. */
  files: z.array(z.object({ index: z.number().int(), path: z.string(), bytes: z.number().int() })),
});
export type CheckResult = z.infer<typeof checkResultSchema>;

export const SETUP_CHECK_NAME = "set-up";

export function hasPassed(result: Pick<CheckResult, "outcome">): boolean {
  return result.outcome === "passed" || result.outcome === "flaky";
}
