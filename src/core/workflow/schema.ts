import { z } from "zod";

const stepSchema = z.strictObject({
  /** A "work" step changes the repository. A "review" step answers for each criterion, and its changes are dropped. */
  kind: z.enum(["work", "review"]),
  /** A Handlebars template. */
  prompt: z.string().min(1),
});

/** A state machine whose steps are prompts. Each story walks it by itself. */
export const workflowSchema = z
  .strictObject({
    id: z.string().min(1),
    title: z.string().min(1),
    entrypoint: z.string(),
    /** The step that comes next: after an attempt that did not land, after a conflict, and for a claim under review. */
    routes: z.strictObject({ rework: z.string(), conflict: z.string(), review: z.string() }),
    partials: z.record(z.string(), z.string()).default({}),
    steps: z.record(z.string(), stepSchema),
  })
  .refine(
    ({ entrypoint, routes, steps }) =>
      [entrypoint, ...Object.values(routes)].every((step) => Object.hasOwn(steps, step)),
    "The entrypoint and every route must name a step",
  );
export type Workflow = z.infer<typeof workflowSchema>;

export function isReviewStep(workflow: Workflow, step: string | null): boolean {
  return step !== null && workflow.steps[step]?.kind === "review";
}
