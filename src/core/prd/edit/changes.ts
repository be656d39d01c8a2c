import { z } from "zod";
import { checkSchema } from "../../checks";
import { unixLines } from "../../text";
import { MAX_ID_LENGTH, MAX_STORIES, UNSTORABLE } from "../limits";
import { oneLine } from "../values";

/** Finding a story its place takes a look at all the others. */
const MAX_PLACED = 200;

const text = z
  .string()
  .max(200_000)
  .refine((value) => !UNSTORABLE.test(value), "Use text only");
const prose = text.transform((value) => unixLines(value).trim());
const line = text.transform(oneLine).refine(Boolean, "It cannot be empty");
const id = z.string().trim().min(1).max(MAX_ID_LENGTH);

/** Each field that is given replaces the story's own. */
const storyFieldsSchema = z
  .strictObject({
    title: line,
    description: prose,
    acceptanceCriteria: z.array(prose.refine(Boolean, "A criterion cannot be empty")).max(1_000),
    priority: z.number().int().min(0).max(1_000_000),
    dependsOn: z.array(id).max(MAX_STORIES),
    notes: prose,
    labels: z.array(line).max(100),
    checks: z.array(checkSchema).max(100),
  })
  .partial();

const storyChangeSchema = z.discriminatedUnion("type", [
  /** It comes last. Without an id it gets the next in the file's own series. */
  z.object({ type: z.literal("add"), story: storyFieldsSchema.extend({ id: id.optional(), title: line }) }),
  z.object({ type: z.literal("update"), id, fields: storyFieldsSchema }),
  /** Stories that depend on it no longer do. */
  z.object({ type: z.literal("delete"), id }),
  /** In the order of work, to just before another story; with null, to the end. */
  z.object({ type: z.literal("move"), id, before: id.nullable() }),
  z.object({ type: z.literal("done"), id }),
  z.object({ type: z.literal("reset"), id }),
]);

export const storyChangesSchema = z
  .array(storyChangeSchema)
  .min(1)
  .max(MAX_STORIES)
  .refine(
    (changes) => changes.filter(({ type }) => type === "add" || type === "move").length <= MAX_PLACED,
    `Add or move at most ${MAX_PLACED} stories at a time, or import the file`,
  );

export type StoryFields = z.output<typeof storyFieldsSchema>;
export type StoryChange = z.output<typeof storyChangeSchema>;
