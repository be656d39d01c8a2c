import { z } from "zod";
import type { Schedule } from "@/core/schedule";
import { settingsLayerSchema } from "@/core/settings";
import { startRunSchema, workflowChoiceSchema } from "@/protocol/inputs";
import type { Trigger } from "../database/generated/client";

export const MAX_REQUEST_CHARS = 20_000;

/** What a trigger runs. It is stored as it is, so it has no place for a secret. */
export const runRequestSchema = z
  .object({
    prds: startRunSchema.shape.prds,
    workflow: workflowChoiceSchema
      .pick({ name: true })
      .extend({ request: z.string().max(MAX_REQUEST_CHARS).optional() })
      .optional(),
    settings: settingsLayerSchema.pick({ maxIterations: true, maxCostUsd: true }).default({}),
  })
  .refine(({ prds, workflow }) => prds.length > 0 || workflow, "Name a PRD, a tracker or a workflow to run");

export function scheduleOf({ cron, timeZone }: Trigger): Schedule | null {
  return cron === null || timeZone === null ? null : { cron, timeZone };
}
