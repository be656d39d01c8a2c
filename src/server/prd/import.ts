import { z } from "zod";
import { UserError } from "@/core/errors";
import { compareStories } from "@/core/prd/compare";
import type { Prd, PrdFile } from "@/core/prd/types";
import { sha256 } from "@/node/hash";
import { recordAudit } from "../audit/record";
import { KeyedLock } from "../keyed-lock";
import { type Context, defineOperation } from "../operation";
import { findVersion, identityOf } from "./document";
import { importSchema, runNameSchema, versionSchema } from "./fields";
import { keepProgress, readIncoming } from "./incoming";
import { revisePrd, type Saved } from "./save";

/** So that the second of two imports at once finds the PRD that the first one made. */
const lock = new KeyedLock();

async function create(
  { db, bus, actor }: Context,
  projectId: string,
  { path, text }: PrdFile,
  prd: Prd,
): Promise<Saved> {
  const { name, stories } = prd;
  const first = { number: 1, text, summary: `Imported ${path}`, isFromRun: false, authorName: actor.name };
  const prdId = await db.$transaction(async (tx) => {
    const { id } = await tx.prd.create({
      data: {
        projectId,
        path,
        name,
        identity: identityOf(path, name),
        digest: sha256(text),
        storyCount: stories.length,
        versions: { create: first },
      },
    });
    const data = { prdId: id, version: 1, path };
    await recordAudit(tx, actor, { action: "prd.imported", summary: `${name}: ${first.summary}`, projectId, data });
    return id;
  });
  bus.emit("changed", "prds");
  return { prdId, version: 1, differences: compareStories([], stories), runIds: [] };
}

/** Makes a new PRD, or the next version of one. With `baseVersion`, only if that is still the latest; 0 means none. */
export const importPrd = defineOperation({
  permission: "prd:edit",
  input: importSchema.extend({ baseVersion: versionSchema.or(z.literal(0)).optional(), run: runNameSchema }),
  run: (context, { baseVersion, run, ...input }) =>
    lock.run(input.projectId, async () => {
      const { db } = context;
      const { file, prd, target } = await readIncoming(context, input);
      if (!target) return create(context, input.projectId, file, prd);
      if (baseVersion === 0) throw new UserError("conflict", `This project has a PRD called "${prd.name}" already.`);
      return revisePrd(context, { prdId: target.id, run }, async (document) => {
        const { id, version } = document.row;
        if (baseVersion !== undefined && baseVersion !== version) {
          const { authorName, summary } = await findVersion(db, id, version);
          throw new UserError(
            "conflict",
            `Since you opened it, ${authorName} has saved version ${version}: ${summary}.`,
          );
        }
        return { ...(await keepProgress(db, document, file, prd)), action: "prd.imported" };
      });
    }),
});
