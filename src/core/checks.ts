import { z } from "zod";
import { DAY_MS } from "./time";

export const MAX_DURATION_MS = 20 * DAY_MS;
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
  command: shellCommandSchema.describe("Runs through `sh -c` on a clean checkout, and must exit 0"),
  name: z.string().trim().min(1).max(200).optional().describe("Shown in place of the command"),
  timeoutMs: durationMsSchema
    .optional()
    .describe("In place of the setting checkTimeout. The project file takes `timeout: 10m` too"),
  folder: z
    .union([z.literal("."), repositoryPathSchema])
    .optional()
    .describe("Where it runs"),
  paths: z
    .array(z.string().min(1))
    .max(100)
    .optional()
    .describe("Globs or folders, from the root. It runs only for a change that touches one"),
  advisory: z.boolean().optional().describe("If true, it is shown but never blocks a landing"),
  keep: z
    .array(z.string().min(1))
    .max(100)
    .optional()
    .describe("Globs of files to keep as evidence, such as traces, from the root"),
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
