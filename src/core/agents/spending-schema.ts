import { z } from "zod";
import { tokenUsageSchema } from "./events";
import { MAX_METERED_MODELS } from "./spending";

/** What one iteration used. Null is unknown, never zero. */
export const spendingSchema = z.object({
  usage: tokenUsageSchema.nullable(),
  costUsd: z.number().min(0).nullable(),
  /** "agent": its own figure, whole. "estimate": some or all of it is tokens times prices. */
  costSource: z.enum(["agent", "estimate"]).nullable(),
  /** More was used than is counted here, as when a reply was cut off before it stated its tokens. */
  isPartial: z.boolean().optional(),
  /** The tokens that passed the key gateway, by the model that answered. They are part of `usage`. */
  models: z.array(z.object({ model: z.string().max(200), usage: tokenUsageSchema })).max(MAX_METERED_MODELS),
  /** What really signed the agent in. A worker's login may be either. */
  billing: z.enum(["api_key", "subscription"]).nullable(),
});
export type Spending = z.infer<typeof spendingSchema>;
