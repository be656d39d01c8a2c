import { z } from "zod";
import { agentFailureSchema } from "@/core/agents/events";
import { spendingSchema } from "@/core/agents/spending-schema";
import { checkResultSchema } from "@/core/checks";
import { emittedSchema, MAX_EVENTS } from "@/core/workflow/events";

export const MAX_FINAL_MESSAGE_CHARS = 64_000;

export const jobResultSchema = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("iteration"),
    /**
     * "lingered": it gave its result but did not exit, and was ended. That counts as a clean exit.
     * "halted": the worker ended it for the reason in `failure`, such as its budget.
     */
    end: z.enum(["exited", "lingered", "halted", "timeout", "idle", "cancelled"]),
    /** 128 + n for signal n. Null when the worker ended it. */
    exitCode: z.number().int().nullable(),
    /** The end of the top-level agent's final message. */
    finalMessage: z.string().max(MAX_FINAL_MESSAGE_CHARS),
    /** That message holds the completion marker in a place that counts. */
    promised: z.boolean(),
    events: z.array(emittedSchema).max(MAX_EVENTS).optional(),
    failure: agentFailureSchema.nullable(),
    stderrTail: z.string().max(8_000),
    /** Which limit of the sandbox it went over, in a sentence. That fails the iteration. */
    limit: z.string().max(8_000).nullish(),
    ...spendingSchema.shape,
  }),
  z.object({
    kind: z.literal("checks"),
    /** Every check in order; or, if the set-up failed, that alone, under SETUP_CHECK_NAME. */
    checks: z.array(checkResultSchema),
  }),
  z.object({
    kind: z.literal("fault"),
    /** "interrupted": the worker was shut down or killed. "cancelled": before there was anything else to report. */
    code: z.enum([
      "sandbox",
      "agent_missing",
      "not_signed_in",
      "setup",
      "hook",
      "workspace",
      "interrupted",
      "cancelled",
    ]),
    /** For a person, with the fix. */
    message: z.string().max(10_000),
    /** What an agent had used before the fault. It is in no other result, so it counts. */
    spending: spendingSchema.optional(),
  }),
]);
export type JobResult = z.infer<typeof jobResultSchema>;
