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
  to: z
    .array(name)
    .min(1)
    .optional()
    .describe("The routes that it guards. Default: every route to another step, and `no-route-ok`"),
  "on-fail": z
    .enum(["continue", "error", "route"])
    .optional()
    .describe(
      "If it does not hold: run the step again, fail the run, or go to `route`. Default: `route` if there is one, else the step again",
    ),
  route: name.optional().describe("Where to go if it does not hold"),
  note: text.optional().describe("Added to the next prompt"),
  summary: text.optional().describe("In place of `note` under `on-fail: error`, for the run's reason"),
};

const guardedPath = filled.describe("The file, which must exist. For every type but `checks_pass`");
const guardType = "What must hold. A box is open if it reads `- [ ]`, outside code blocks";

export const guardEntrySchema = z.discriminatedUnion(
  "type",
  [
    z.object({ type: z.literal("checks_pass").describe(guardType), ...onFail }),
    z.object({ type: z.enum(FILE_GUARDS), path: guardedPath, ...onFail }),
    z.object({
      type: z.enum(TEXT_GUARDS),
      path: guardedPath,
      literal: filled.describe("The text that the file holds, or does not"),
      ...onFail,
    }),
  ],
  {
    error: ({ input }) => {
      const given = z.object({ type: z.string() }).safeParse(input).data?.type;
      const known = ["checks_pass", ...FILE_GUARDS, ...TEXT_GUARDS].join(", ");
      return `${given ? `A guard of type "${given}" is not supported. ` : ""}A guard's type is one of ${known}`;
    },
  },
);
export type GuardEntry = z.infer<typeof guardEntrySchema>;

export const stepEntrySchema = z.object({
  title: filled.describe("Its name on the diagram"),
  is_interactive: flag.describe("If true, the step is a chat with a person"),
  "fallback-route": name
    .optional()
    .describe(
      "Where to go without a loop event: a step's id, `no-route-ok` or `no-route-error`. Required, except in a story loop",
    ),
  prompt: text.optional().describe("The text, with placeholders"),
  parallel: refused(
    '"parallel" is not supported. Give the step one prompt, or use a PRD, whose stories run in parallel',
  ).describe("Refused: only the stories of a PRD run in parallel"),
  "transition-guards": z
    .record(z.string(), z.array(guardEntrySchema).max(50))
    .default({})
    .describe("Guards by route, as ralph-cli writes them"),
  kind: z
    .enum(["work", "review", "read"])
    .default("work")
    .describe("The changes of a `read` step are dropped. `review` is for a story loop"),
  prompt_file: filled
    .optional()
    .describe("A file whose text follows the prompt, read for each iteration from the main branch or the run's base"),
  profile: name.optional().describe("The agent profile for this step"),
  approval: flag.describe("If true, a person approves the result before the run leaves the step"),
  requires: paths.describe("Files without which the step is not entered. The step before it runs again"),
  guards: z
    .array(guardEntrySchema)
    .max(50)
    .default([])
    .describe("Tested before a route is followed. The first that fails decides"),
});
export type StepEntry = z.infer<typeof stepEntrySchema>;

const option = z.object({ help: text.default(""), default: text.optional(), value_name: text.default("VALUE") });

export const workflowFileSchema = z.object(
  {
    version: z.literal(1, "The version must be 1").describe("Always 1"),
    workflow_id: name.describe("The name that `--workflow` takes"),
    title: filled.describe("Its name in lists"),
    description: text.default("").describe("Shown with the title"),
    hidden: flag.describe("If true, it runs but is not listed"),
    entrypoint: name.describe("The first step"),
    max_iterations: z
      .number()
      .int()
      .positive()
      .max(1_000_000)
      .default(40)
      .describe("The run's limit, if no setting names one"),
    options: z
      .record(optionId, option.prefault({}), {
        error: ({ code }) => (code === "invalid_key" ? "An option's id has ASCII letters, digits, - and _" : undefined),
      })
      .default({})
      .describe(
        "By id, each with `help`, `default` and `value_name`. One without a default must be given. `list-file` has the flag `--listfile`; if `run` has that flag too, the option gets it",
      ),
    request: z
      .object({
        runtime: z.object({ argv: flag, stdin: flag, file_flag: flag }).optional(),
        file: z.object({ path: filled }).optional(),
        inline: filled.optional(),
      })
      .optional()
      .describe(
        "Where the request comes from, once, at the start: one of `runtime: {argv, stdin, file_flag}`, `file: {path}` and `inline: TEXT`",
      ),
    prompts: z
      .record(name, stepEntrySchema)
      .refine((steps) => Object.keys(steps).length <= MAX_STEPS, `A workflow has at most ${MAX_STEPS} prompts`)
      .describe(`The steps by id, ${MAX_STEPS} at most`),
    stories: z
      .object({ rework: name, conflict: name, review: name })
      .optional()
      .describe(
        "Makes it a story loop for PRDs, with Handlebars prompts and no routes or guards. It names the steps for `rework`, `conflict` and `review`. Start from `workflow show prd`",
      ),
    partials: z.record(z.string(), text).default({}).describe("Shared text, by name"),
    switches: z
      .record(optionId, z.object({ help: text.default(""), stop_before: name.optional(), interactive: names }))
      .default({})
      .describe("Flags without a value, by name, each with `help`, `stop_before: STEP` or `interactive: [STEP]`"),
    stop_on_promise: flag.describe("If true, `<promise>COMPLETE</promise>` counts as `loop-stop:ok`"),
    documents: paths.describe(
      "Files for the run's page, kept even if git ignores them. Default: the options' values that end in .md or .txt",
    ),
    checklists: z
      .object({
        file: filled,
        step: name,
        lists: z.record(name, z.object({ title: name, items: z.array(filled).min(1).max(100) })),
      })
      .optional()
      .describe(
        "The `file` to append to, the `step` that works through it, and `lists` by name, each with `title` and `items`",
      ),
    main_branch: z
      .object({ resolve: name })
      .optional()
      .describe(
        "The run takes in the main branch and may publish, as a prompt mode does. `resolve` names the step for conflicts",
      ),
  },
  "A workflow is a YAML map with the keys version, workflow_id, title, entrypoint and prompts",
);
export type WorkflowFile = z.infer<typeof workflowFileSchema>;

export const KNOWN_KEYS = { workflow: Object.keys(workflowFileSchema.shape), step: Object.keys(stepEntrySchema.shape) };
