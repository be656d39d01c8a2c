import { z } from "zod";
import { repositoryPathSchema } from "@/core/checks";
import { MAX_FILES, secretFileSchema } from "@/core/project/files";
import { adjustableSettingsSchema, settingsLayerSchema } from "@/core/settings";
import { trackerQuerySchema } from "@/core/tracker/query";
import { commitSchema } from "./worker";

export const variableSchema = z.object({
  name: z
    .string()
    .regex(/^[A-Za-z_][A-Za-z0-9_]*$/, "A variable's name has letters, digits and underscores")
    .max(200),
  value: z
    .string()
    .max(100_000)
    .refine((value) => !value.includes("\0"), "A value cannot hold a NUL character"),
  isSecret: z.boolean(),
});

export const workflowChoiceSchema = z.object({
  /** A workflow's id or a prompt mode. With `text`, the name of the file that it came from. */
  name: z.string().min(1).max(1_000),
  text: z.string().optional(),
  request: z.string().optional(),
  /** By option id. */
  options: z.record(z.string(), z.string().max(100_000)).optional(),
  /** By flag, such as "--no-execute". */
  switches: z.array(z.string()).max(50).optional(),
  /** The step to start at, instead of the entry point. */
  step: z.string().optional(),
});
export type WorkflowChoice = z.infer<typeof workflowChoiceSchema>;

export const startRunSchema = z.object({
  projectId: z.string(),
  /** `path` is the file's place on the run branch. Without `text`, it is read from the base commit. `prdId` names a stored one, and `tracker` has one made from Beads or issues. */
  prds: z
    .array(
      z.union(
        [
          z.object({ path: repositoryPathSchema, text: z.string().optional() }),
          z.object({ prdId: z.string() }),
          z.object({ tracker: trackerQuerySchema }),
        ],
        { error: "Give the id of a stored PRD, a tracker, or a relative path inside the repository" },
      ),
    )
    .max(50)
    .default([]),
  /** Left out: the story loop. */
  workflow: workflowChoiceSchema.optional(),
  /** A commit that the caller has pushed to the hub. Left out: the default branch, fetched afresh. */
  base: commitSchema.optional(),
  /** The caller's own branches that it has pushed, by name; the run continues on the one named like its branch. */
  branches: z.record(z.string(), commitSchema).default({}),
  name: z.string().trim().min(1).max(100).optional(),
  branch: z.string().max(200).optional(),
  /** Each of `stories` is an id or a range, "US-002..US-005". A story is selected if either list matches it. */
  select: z.object({ stories: z.array(z.string()).default([]), labels: z.array(z.string()).default([]) }).optional(),
  settings: settingsLayerSchema.default({}),
  /** Those of `settings` that a command took from its environment. */
  fromEnvironment: z.array(settingsLayerSchema.keyof()).max(200).optional(),
  variables: z.array(variableSchema).max(200).default([]),
  files: z.array(secretFileSchema).max(MAX_FILES).default([]),
  /** It waits for a resume. */
  paused: z.boolean().optional(),
  /** Stop after one iteration. */
  once: z.boolean().default(false),
});
export type StartRunInput = z.infer<typeof startRunSchema>;

/** What a project is tried out with, in a test or a shell. */
export const trialSchema = startRunSchema.pick({
  projectId: true,
  base: true,
  settings: true,
  fromEnvironment: true,
  variables: true,
  files: true,
});
export type TrialInput = z.infer<typeof trialSchema>;

/** `run` is an id, or a name, which means the newest run of that name. */
export const runInputSchema = z.object({ run: z.string().min(1).max(200) });
export const storyInputSchema = runInputSchema.extend({ story: z.string().min(1).max(500) });
export const noteSchema = z.string().trim().min(1).max(20_000);

export const resumeRunSchema = runInputSchema.extend({
  settings: adjustableSettingsSchema.default({}),
  /** Added to the run's own, such as a new key after a failed login. */
  variables: z.array(variableSchema).max(200).default([]),
});
