import { z } from "zod";
import { UserError } from "@/core/errors";
import { storyChangesSchema } from "@/core/prd/edit/changes";
import { findConflicts } from "@/core/prd/edit/conflicts";
import { listSome } from "@/core/text";
import { defineOperation } from "../operation";
import { findVersion } from "./document";
import { prdInputSchema, runNameSchema, versionSchema } from "./fields";
import { revisePrd } from "./save";
import { withoutBlocking } from "./without-blocking";

/** Makes all the changes as one new version, or none. */
export const editPrd = defineOperation({
  permission: "prd:edit",
  input: prdInputSchema.extend({ baseVersion: versionSchema, changes: storyChangesSchema, run: runNameSchema }),
  run: (context, { baseVersion, changes, ...target }) =>
    revisePrd(context, target, async (document) => {
      const { row, path, prd } = document;
      if (baseVersion !== row.version) {
        const base = await findVersion(context.db, row.id, baseVersion);
        const opened = await withoutBlocking("parsePrd", { path, text: base.text });
        const conflicts = findConflicts(opened.stories, prd.stories, changes);
        if (conflicts.length > 0) {
          const { authorName } = await findVersion(context.db, row.id, row.version);
          const cause = `Since you opened it, ${listSome(conflicts)}. The latest version is by ${authorName}.`;
          throw new UserError("conflict", cause);
        }
      }
      const ids = (type: string) =>
        changes.flatMap((change) => (change.type === type && "id" in change ? change.id : []));
      const isMove = changes.every(({ type }) => type === "move");
      return {
        ...(await withoutBlocking("applyChanges", document, changes, row.retiredIds)),
        action: "prd.edited",
        summary: isMove ? `Moved ${listSome(ids("move"))}` : undefined,
        done: ids("done"),
        reset: ids("reset"),
      };
    }),
});

/** For a run that is behind: one that had ended when the PRD was edited, or was started from an older file. */
export const updateRun = defineOperation({
  permission: "prd:edit",
  input: prdInputSchema.extend({ run: z.string() }),
  run: (context, target) => revisePrd(context, target, async ({ text, prd }) => ({ text, prd, action: "prd.edited" })),
});
