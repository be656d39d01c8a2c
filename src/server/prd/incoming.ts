import type { z } from "zod";
import { UserError } from "@/core/errors";
import type { Prd, PrdFile } from "@/core/prd/types";
import type { Database } from "../database/client";
import { readUtf8 } from "../hub/encoded-text";
import { fetchDefaultBranch } from "../hub/remote";
import type { Context } from "../operation";
import { findProject } from "../project/find";
import { remoteOf } from "../project/remote-of";
import { type Document, findPrd, finishedIds, identityOf, withDone } from "./document";
import type { importSchema } from "./fields";
import { withoutBlocking } from "./without-blocking";

type ImportInput = z.output<typeof importSchema>;

async function readText({ db, hubs, vault }: Context, { projectId, path, text }: ImportInput): Promise<string> {
  const project = await findProject(db, projectId);
  if (text !== undefined) return text;
  const hub = await hubs.open(project.id);
  const { commit } = await fetchDefaultBranch(hub, remoteOf({ db, vault }, project), project.defaultBranch);
  const found = await readUtf8(hub, await hub.treeOf(commit), path);
  if (found === null) throw new UserError("bad_input", `The repository has no file ${path}.`);
  return found;
}

/** The file that is to be imported, and the stored PRD that it would update. */
export async function readIncoming(context: Context, input: ImportInput) {
  const { db } = context;
  const { projectId, prdId } = input;
  const named = prdId === undefined ? null : await findPrd(db, prdId, projectId);
  const file = { path: named?.path ?? input.path, text: await readText(context, input) };
  const prd = await withoutBlocking("parsePrd", file);
  const identity = identityOf(file.path, prd.name);
  const target = named ?? (await db.prd.findUnique({ where: { projectId_identity: { projectId, identity } } }));
  return { file, prd, target };
}

/** What a run has finished stays done, although the person's own copy of the file does not know of it. */
export async function keepProgress(db: Database, document: Document, file: PrdFile, prd: Prd) {
  const done = new Set(document.prd.stories.filter(({ passes }) => passes).map(({ id }) => id));
  const finished = await finishedIds(db, document.row, prd);
  return withDone(
    file,
    prd,
    finished.filter((id) => done.has(id)),
  );
}
