import { z } from "zod";
import { findStep, STOP_ERROR, STOP_OK, type Workflow } from "./schema";

export const MAX_EVENTS = 200;
export const MAX_EVENT_NAME_CHARS = 200;
export const MAX_EVENT_BODY_CHARS = 4_000;

/** What an agent said with `$RALPH_BIN emit`. */
export const emittedSchema = z.object({
  event: z.string().max(MAX_EVENT_NAME_CHARS),
  body: z.string().max(MAX_EVENT_BODY_CHARS),
});
export type Emitted = z.infer<typeof emittedSchema>;

export const LOOP_EVENTS = ["loop-continue", "loop-route", "loop-stop:ok", "loop-stop:error"];

/** Where a workspace lies in a Linux sandbox. A worker that has it elsewhere puts that path into the prompt instead. */
export const SANDBOX_TREE = "/workspace";

/** Where the last loop event asks to go. The command refuses a wrong route, but an agent can write the log itself. */
export function findWish(workflow: Workflow, step: string, events: Emitted[]): { route: string; body: string } | null {
  for (const { event, body } of events.toReversed()) {
    if (event === "loop-continue") return { route: step, body };
    if (event === "loop-stop:ok") return { route: STOP_OK, body };
    if (event === "loop-stop:error") return { route: STOP_ERROR, body };
    if (event === "loop-route" && findStep(workflow, body)) return { route: body, body: "" };
  }
  return null;
}
