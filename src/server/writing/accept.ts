import { z } from "zod";
import { repositoryPathSchema } from "@/core/checks";
import { UserError } from "@/core/errors";
import { exportJson, exportMarkdown } from "@/core/prd/export";
import type { Prd } from "@/core/prd/types";
import { slug } from "@/core/run-branch";
import { draftFile } from "@/core/writing/proposal";
import { runInputSchema } from "@/protocol/inputs";
import { listPaths } from "../conversation/files";
import type { Session } from "../engine/session";
import { type Context, defineOperation } from "../operation";
import { editPrd } from "../prd/edit";
import { versionSchema } from "../prd/fields";
import { importPrd } from "../prd/import";
import { findRun } from "../run/find";
import { chatOf } from "./find-chat";
import { propose } from "./propose";

const acceptSchema = runInputSchema.extend({
  /** What the person was looking at: the length of the conversation, and for a change the PRD's version. */
  messageCount: z.number().int(),
  prdVersion: versionSchema.nullish(),
  /** For a new PRD. Its ending picks the format. Left out: a free name under tasks/. */
  path: repositoryPathSchema.optional(),
});

const isJson = (path: string) => /\.json$/i.test(path);

async function freePath({ db }: Context, { hub, state, loaded }: Session, prd: Prd, ending: string): Promise<string> {
  const stored = await db.prd.findMany({ where: { projectId: loaded.row.projectId }, select: { path: true } });
  const taken = new Set([...stored.map(({ path }) => path), ...(await listPaths(hub, state.head))]);
  const pathOf = (number: number) => `tasks/prd-${slug(prd.name)}${number > 1 ? `-${number}` : ""}.${ending}`;
  let number = 1;
  while (taken.has(pathOf(number))) number++;
  return pathOf(number);
}

async function save(context: Context, session: Session, input: z.infer<typeof acceptSchema>) {
  const { story, task } = chatOf(session.state.stories);
  const { draft, messages, acceptedAs } = story.conversation;
  if (acceptedAs) throw new UserError("conflict", "This draft has been accepted already.");
  if (story.status === "skipped") throw new UserError("conflict", "This chat was discarded.");
  if (draft === null) throw new UserError("conflict", "There is no draft yet.");
  if (messages.slice(input.messageCount).some(({ author }) => author === null)) {
    throw new UserError("conflict", "The agent has written again since you looked. Read the draft once more.");
  }
  const { proposal, document } = await propose(context.db, task, draft);
  if (proposal.kind === "prd") {
    const file = draftFile(draft);
    const path = input.path ?? (await freePath(context, session, proposal.prd, isJson(file.path) ? "json" : "md"));
    const convert = isJson(path) ? exportJson : exportMarkdown;
    const text = isJson(path) === isJson(file.path) ? file.text : convert(proposal.prd);
    return (await importPrd(context, { projectId: session.loaded.row.projectId, path, text })).prdId;
  }
  if (!document || document.row.version !== input.prdVersion) {
    throw new UserError("conflict", "The PRD has been edited since you looked. Check the proposal once more.");
  }
  const { changes } = proposal;
  if (changes.length > 0) await editPrd(context, { prdId: document.row.id, baseVersion: input.prdVersion, changes });
  return document.row.id;
}

/** Makes the draft a PRD, or the next version of the one that it is about, and ends the chat. */
export const acceptDraft = defineOperation({
  permission: "prd:edit",
  input: acceptSchema,
  async run(context, input) {
    const { id } = await findRun(context.db, input.run);
    // Under the run's lock, so that two people who accept make one PRD. The engine may call back twice.
    let saving: Promise<string> | undefined;
    const { result } = await context.engine.change(id, context.actor, async (session) => {
      saving ??= save(context, session, input);
      const prdId = await saving;
      session.apply({ type: "acceptDraft", storyKey: chatOf(session.state.stories).story.key, prdId });
      return { prdId };
    });
    return result;
  },
});
