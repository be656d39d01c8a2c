import { z } from "zod";
import { repositoryPathSchema } from "@/core/checks";
import { UserError } from "@/core/errors";
import { firstPromptInput } from "@/core/prompt/preview";
import { renderPrompt, templateVariables } from "@/core/prompt/render";
import { promptTemplateSchema } from "@/core/prompt/settings";
import { selectLearnings } from "../job/select-learnings";
import { defineOperation, parseInput } from "../operation";
import { findPrd, readDocument } from "../prd/document";
import { loadStoryLoop } from "../workflow/built-in";
import { sharedSettings } from "./get";

/** A story's first prompt. A template that cannot be saved is an answer here, not a failure. */
export const previewTemplate = defineOperation({
  permission: "read",
  input: z.object({
    projectId: z.string().optional(),
    /** Left out: the saved template. */
    text: z.string().optional(),
    /** The story is from this stored PRD, else from this file, else an example. */
    prdId: z.string().optional(),
    file: z.object({ path: repositoryPathSchema, text: z.string() }).optional(),
    storyId: z.string().optional(),
  }),
  async run(context, { projectId, text, prdId, file, storyId }) {
    const { db, pool, config } = context;
    const { settings } = await sharedSettings(context, projectId);
    const stored = prdId === undefined ? undefined : await readDocument(db, await findPrd(db, prdId, projectId));
    try {
      if (text !== undefined) settings.promptTemplate = parseInput(promptTemplateSchema, text);
      const input = firstPromptInput(await loadStoryLoop(config.packageRoot), stored ?? file, settings, storyId);
      const learnings =
        projectId === undefined ? [] : await selectLearnings(pool, projectId, input.run.id, input.story);
      return { prompt: renderPrompt({ ...input, learnings }), problem: null };
    } catch (error) {
      if (error instanceof UserError) return { prompt: null, problem: error.message };
      throw error;
    }
  },
});

export const listTemplateVariables = defineOperation({
  permission: "read",
  input: z.void(),
  run: async ({ config }) => templateVariables(firstPromptInput(await loadStoryLoop(config.packageRoot))),
});
