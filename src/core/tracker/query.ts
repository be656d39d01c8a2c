import { z } from "zod";

const name = z
  .string()
  .trim()
  .min(1)
  .max(255)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, "Give one line of text");
export const labelSchema = name.regex(/^[^,]*$/, "A label cannot hold a comma");
const labels = z.array(labelSchema).max(20).default([]);

/** Within a list any one will do, and every list that is given must match. */
export const trackerQuerySchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("beads"), epics: z.array(name).max(50).default([]), labels }),
  z
    .object({
      kind: z.literal("issues"),
      labels,
      milestone: name.optional(),
      numbers: z.array(z.number().int().positive()).max(100).default([]),
      /** A label counts only if someone with write access put it on. Always so for a run that nobody starts by hand. */
      labelledByWriters: z.boolean().optional(),
    })
    .refine(
      ({ labels, milestone, numbers }) => labels.length + numbers.length > 0 || milestone !== undefined,
      "Choose the issues by a label, a milestone or their numbers",
    ),
]);

export type TrackerQuery = z.output<typeof trackerQuerySchema>;
export type BeadsQuery = Extract<TrackerQuery, { kind: "beads" }>;
export type IssueQuery = Extract<TrackerQuery, { kind: "issues" }>;

/** Kept with a PRD that was made from a tracker. */
export interface TrackerLink {
  query: TrackerQuery;
  /** The repository's page, or the checkout. Nothing is sent to a project's next one. */
  place: string;
  /** The stories that came from there. One that a person adds is unknown to the tracker, whatever its id. */
  ids: string[];
}
