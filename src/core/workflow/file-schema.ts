import { z } from "zod";
import { FILE_GUARDS, TEXT_GUARDS } from "./schema";

// ralph-cli's workflow file, with our additions. As there, a key that nobody knows is ignored.

export const MAX_WORKFLOW_CHARS = 200_000;
const MAX_STEPS = 50;

/** YAML reads `default: 3` as a number, though its author meant text. */
const text = z.union([z.string(), z.number(), z.boolean()], "Give text").transform(String);
const filled = text.refine((value) => value.trim() !== "", "It cannot be blank");
const name = filled.refine(
  (value) => value.length <= 100 && !/\p{Cc}/u.test(value),
  "Use one line of up to 100 characters",
);
const flag = z.boolean("Use true or false").default(false);
const names = z.array(name).max(MAX_STEPS).default([]);
const paths = z.array(filled).max(50).default([]);
const optionId = z.string().regex(/^(?=.*[A-Za-z0-9])[\w-]{1,100}$/);

const refused = (why: string) => z.never(why).optional();

const onFail = {
  /** Left out: every route that leaves the step, but for the one that fails the run. */
  to: z.array(name).min(1).optional(),
  "on-fail": z.enum(["continue", "error", "route"]).optional(),
  route: name.optional(),
  note: text.optional(),
  summary: text.optional(),
};

const guard = z.discriminatedUnion(
  "type",
  [
    z.object({ type: z.literal("checks_pass"), ...onFail }),
    z.object({ type: z.enum(FILE_GUARDS), path: filled, ...onFail }),
    z.object({ type: z.enum(TEXT_GUARDS), path: filled, literal: filled, ...onFail }),
  ],
  {
    error: ({ input }) => {
      const given = z.object({ type: z.string() }).safeParse(input).data?.type;
      const known = ["checks_pass", ...FILE_GUARDS, ...TEXT_GUARDS].join(", ");
      return `${given ? `A guard of type "${given}" is not supported. ` : ""}A guard's type is one of ${known}`;
    },
  },
);
export type GuardEntry = z.infer<typeof guard>;

const step = z.object({
  title: filled,
  is_interactive: flag,
  "fallback-route": name.optional(),
  prompt: text.optional(),
  parallel: refused(
    '"parallel" is not supported. Give the step one prompt, or use a PRD, whose stories run in parallel',
  ),
  "transition-guards": z.record(z.string(), z.array(guard).max(50)).default({}),
  kind: z.enum(["work", "review", "read"]).default("work"),
  prompt_file: filled.optional(),
  profile: name.optional(),
  approval: flag,
  requires: paths,
  guards: z.array(guard).max(50).default([]),
});
export type StepEntry = z.infer<typeof step>;

const option = z.object({ help: text.default(""), default: text.optional(), value_name: text.default("VALUE") });

export const workflowFileSchema = z.object(
  {
    version: z.literal(1, "The version must be 1"),
    workflow_id: name,
    title: filled,
    description: text.default(""),
    hidden: flag,
    entrypoint: name,
    max_iterations: z.number().int().positive().max(1_000_000).default(40),
    options: z
      .record(optionId, option.prefault({}), {
        error: ({ code }) => (code === "invalid_key" ? "An option's id has ASCII letters, digits, - and _" : undefined),
      })
      .default({}),
    request: z
      .object({
        runtime: z.object({ argv: flag, stdin: flag, file_flag: flag }).optional(),
        file: z.object({ path: filled }).optional(),
        inline: filled.optional(),
      })
      .optional(),
    prompts: z
      .record(name, step)
      .refine((steps) => Object.keys(steps).length <= MAX_STEPS, `A workflow has at most ${MAX_STEPS} prompts`),
    stories: z.object({ rework: name, conflict: name, review: name }).optional(),
    partials: z.record(z.string(), text).default({}),
    switches: z
      .record(optionId, z.object({ help: text.default(""), stop_before: name.optional(), interactive: names }))
      .default({}),
    stop_on_promise: flag,
    documents: paths,
    checklists: z
      .object({
        file: filled,
        step: name,
        lists: z.record(name, z.object({ title: name, items: z.array(filled).min(1).max(100) })),
      })
      .optional(),
    main_branch: z.object({ resolve: name }).optional(),
  },
  "A workflow is a YAML map with the keys version, workflow_id, title, entrypoint and prompts",
);
export type WorkflowFile = z.infer<typeof workflowFileSchema>;

export const KNOWN_KEYS = { workflow: Object.keys(workflowFileSchema.shape), step: Object.keys(step.shape) };
