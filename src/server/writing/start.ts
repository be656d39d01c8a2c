import { z } from "zod";
import { keepStart, oneLine } from "@/core/text";
import { briefParallel, briefSplit } from "@/core/writing/brief";
import { refuseUnfitForm } from "@/core/writing/proposal";
import { MAX_SKILL_BYTES, readSkill } from "@/core/writing/skill";
import { noteSchema, trialSchema } from "@/protocol/inputs";
import { mentionedFiles } from "../conversation/files";
import { defineOperation } from "../operation";
import { findPrd, readDocument } from "../prd/document";
import { prepareTrial } from "../project/prepare-trial";
import { openChat } from "./open-chat";
import { readOwnSkill, readProjectSkill } from "./skills";

export const startPrdChat = defineOperation({
  permission: "run:start",
  input: trialSchema.extend({
    idea: noteSchema,
    /** A SKILL.md that the caller has read, in place of the one that the setting `prdSkill` names. */
    skill: z.object({ path: z.string().max(1_000), text: z.string().max(MAX_SKILL_BYTES) }).optional(),
  }),
  async run(context, { idea, skill, ...input }) {
    const trial = await prepareTrial(context, input);
    const { hub, commit, settings } = trial;
    function readGuide() {
      if (skill) return readSkill(skill.path, skill.text).instructions;
      return settings.prdSkill === null ? readOwnSkill() : readProjectSkill(hub, commit, settings.prdSkill);
    }
    const files = await mentionedFiles(hub, commit, idea);
    return openChat(context, input, trial, {
      task: { kind: "prd" },
      title: keepStart(oneLine(idea), 80),
      brief: await readGuide(),
      messages: [{ author: context.actor.name, text: idea, files, at: Date.now() }],
    });
  },
});

/** With `storyId` an agent proposes how to split that story, and without it what can run in parallel. */
export const startProposal = defineOperation({
  permission: "run:start",
  input: trialSchema.omit({ projectId: true }).extend({ prdId: z.string(), storyId: z.string().max(500).optional() }),
  async run(context, { prdId, storyId, ...rest }) {
    const document = await readDocument(context.db, await findPrd(context.db, prdId));
    const { row, prd } = document;
    const subject = { prdId, version: row.version };
    const chat =
      storyId === undefined
        ? ({ task: { kind: "parallel", ...subject }, title: `What can run in parallel in ${prd.name}` } as const)
        : ({ task: { kind: "split", ...subject, storyId }, title: `Split ${storyId} of ${prd.name}` } as const);
    const brief = storyId === undefined ? briefParallel(prd) : briefSplit(prd, storyId);
    refuseUnfitForm(document, storyId);
    const input = { ...rest, projectId: row.projectId };
    return openChat(context, input, await prepareTrial(context, input), { ...chat, brief, messages: [] });
  },
});
