import { z } from "zod";
import { findWalker } from "@/core/engine/walk";
import { UserError } from "@/core/errors";
import { isSettled } from "@/core/statuses";
import { keepStart } from "@/core/text";
import { countBoxes, withChecklists } from "@/core/workflow/boxes";
import type { Emitted } from "@/core/workflow/events";
import { runInputSchema } from "@/protocol/inputs";
import { redactSecrets } from "../engine/leaks";
import { fromJson } from "../engine/rows";
import { diffTrees } from "../hub/diff-trees";
import { type Context, defineOperation } from "../operation";
import { findRun } from "../run/find";

const MAX_DOCUMENTS = 30;
const MAX_DOCUMENT_BYTES = 200_000;
const MAX_ITERATIONS_SHOWN = 200;

async function openRun({ db, engine, actor }: Context, run: string) {
  return (await engine.change((await findRun(db, run)).id, actor, (session) => session)).result;
}

/** The workflow that a run started with, and how far its standing story has come. */
export const getRunWorkflow = defineOperation({
  permission: "read",
  input: runInputSchema,
  async run(context, { run }) {
    const { state } = await openRun(context, run);
    const story = findWalker(state);
    return {
      workflow: state.workflow,
      walk: story?.walk
        ? {
            step: story.step,
            isOver: isSettled(story.status),
            chosen: story.walk.chosen,
            checklists: story.walk.checklists,
          }
        : null,
    };
  },
});

/** The latest iterations, newest first, each with what its agent emitted and where that led. */
export const listRunEvents = defineOperation({
  permission: "read",
  input: runInputSchema,
  async run({ db }, { run }) {
    const rows = await db.iteration.findMany({
      where: { job: { runId: (await findRun(db, run)).id } },
      select: { jobId: true, number: true, step: true, summary: true, events: true },
      orderBy: { job: { createdAt: "desc" } },
      take: MAX_ITERATIONS_SHOWN,
    });
    return rows.map(({ events, ...row }) => ({ ...row, events: fromJson<Emitted[] | null>(events) ?? [] }));
  },
});

/** Those that the workflow names, then the Markdown files that the run changed. Work that has not landed counts. */
async function openDocuments(context: Context, run: string) {
  const session = await openRun(context, run);
  const { state, hub, loaded } = session;
  const story = findWalker(state);
  const tree = await hub.treeOf(story?.work?.commit ?? state.head);
  const changed = (await diffTrees(hub, await hub.treeOf(loaded.row.baseCommit), tree)).map(({ path }) => path);
  const paths = [...new Set([...state.workflow.documents, ...changed.filter((path) => /\.md$/i.test(path)).sort()])];
  async function read(path: string): Promise<string | null> {
    const text = await hub.readText(tree, path);
    const { workflow } = state;
    const applied = path === workflow.checklists?.file ? (story?.walk?.checklists ?? []) : [];
    return text && redactSecrets(session, withChecklists(text, workflow, applied));
  }
  return { read, paths: story ? paths.slice(0, MAX_DOCUMENTS) : [] };
}

export const listRunDocuments = defineOperation({
  permission: "read",
  input: runInputSchema,
  async run(context, { run }) {
    const { paths, read } = await openDocuments(context, run);
    const found = [];
    for (const path of paths) {
      const text = await read(path);
      if (text !== null) found.push({ path, ...countBoxes(text) });
    }
    return found;
  },
});

export const getRunDocument = defineOperation({
  permission: "read",
  input: runInputSchema.extend({ path: z.string() }),
  async run(context, { run, path }) {
    const { paths, read } = await openDocuments(context, run);
    const text = paths.includes(path) ? await read(path) : null;
    if (text === null) throw new UserError("not_found", `This run has no document ${path}.`);
    return { text: keepStart(text, MAX_DOCUMENT_BYTES) };
  },
});
