import { z } from "zod";
import type { Bookkeeping } from "@/core/engine/state";
import { MAX_NOTE_CHARS } from "@/core/steering/notes";
import { noteSchema, runInputSchema } from "@/protocol/inputs";
import { fromJson } from "../engine/rows";
import { defineOperation } from "../operation";
import { controlRun } from "../run/controls";
import { findRun } from "../run/find";

export const steeringTextSchema = noteSchema.max(MAX_NOTE_CHARS, `A note has ${MAX_NOTE_CHARS} characters at most`);

export const addNote = defineOperation({
  permission: "run:control",
  input: runInputSchema.extend({
    text: steeringTextSchema,
    story: z.string().optional(),
    interrupt: z.boolean().default(false),
  }),
  run: (context, { run, text, story, interrupt }) =>
    controlRun(context, run, (session) => {
      const storyKey = story === undefined ? null : session.story(story).key;
      session.apply({ type: "steer", text, storyKey, interrupts: interrupt });
    }),
});

export const withdrawNote = defineOperation({
  permission: "run:control",
  input: runInputSchema.extend({ id: z.number().int() }),
  run: (context, { run, id }) => controlRun(context, run, (session) => session.apply({ type: "withdrawNote", id })),
});

export const listNotes = defineOperation({
  permission: "read",
  input: runInputSchema,
  run: async ({ db }, { run }) => fromJson<Bookkeeping>((await findRun(db, run)).engine).steering,
});
