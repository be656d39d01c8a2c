import { z } from "zod";
import { UserError } from "@/core/errors";
import { storable } from "@/core/text";
import { inspectWorkflow, parseWorkflow } from "@/core/workflow/parse";
import { recordAudit } from "../audit/record";
import { KeyedLock } from "../keyed-lock";
import { defineOperation } from "../operation";
import { findProject } from "../project/find";
import { STORY_LOOP } from "./built-in";
import { SERVER_SCOPE } from "./find";

/** Without a project it is for every project, which takes an admin. */
const scopeSchema = z.object({ projectId: z.string().optional() });
const UNSAVED = { kind: "file", version: null } as const;
const saving = new KeyedLock();

/** For an editor: what is wrong with a text, and what it would be. */
export const checkWorkflow = defineOperation({
  permission: "read",
  input: z.object({ text: z.string() }),
  run: async (_context, { text }) => inspectWorkflow(text, UNSAVED),
});

export const saveWorkflow = defineOperation({
  permission: "project:configure",
  input: scopeSchema.extend({
    text: z.string(),
    /** The version in this scope that the edit is based on; null if there was none. Left out: whichever is there. */
    baseVersion: z.number().int().nullish(),
  }),
  async run({ db, bus, actor }, { projectId, baseVersion, ...input }) {
    const text = storable(input.text);
    const { id: name, routes } = parseWorkflow(text, "workflow", UNSAVED);
    if (name === STORY_LOOP && !routes) {
      throw new UserError("bad_input", `Every run of a PRD uses the workflow ${name}, so it needs "stories".`);
    }
    if (projectId) await findProject(db, projectId);
    const scope = projectId ?? SERVER_SCOPE;
    const version = await saving.run(scope, async () => {
      const last = await db.workflowVersion.findFirst({ where: { scope, name }, orderBy: { version: "desc" } });
      const current = last?.removedAt ? null : last;
      if (current?.text === text) return current.version;
      if (current && baseVersion !== undefined && baseVersion !== current.version) {
        const fix = "Look at that version, and make your change to it.";
        throw new UserError(
          "conflict",
          `${current.authorName} has saved version ${current.version} of ${name}. ${fix}`,
        );
      }
      const next = (last?.version ?? 0) + 1;
      await db.$transaction(async (tx) => {
        await tx.workflowVersion.createMany({
          data: { scope, name, projectId, text, version: next, authorName: actor.name },
        });
        const data = { name, before: { version: current?.version ?? null }, after: { version: next } };
        await recordAudit(tx, actor, {
          action: "workflow.saved",
          summary: `Saved version ${next} of the workflow ${name}`,
          projectId,
          data,
        });
      });
      return next;
    });
    bus.emit("changed", "settings");
    return { name, version };
  },
});

/** Whatever it stood in for, such as a built-in workflow, applies again. Runs keep their own copies. */
export const removeWorkflow = defineOperation({
  permission: "project:configure",
  input: scopeSchema.extend({ name: z.string().min(1).max(1_000) }),
  async run({ db, bus, actor }, { projectId, name }) {
    const where = { scope: projectId ?? SERVER_SCOPE, name, removedAt: null };
    await db.$transaction(async (tx) => {
      const { count } = await tx.workflowVersion.updateMany({ where, data: { removedAt: new Date() } });
      const place = projectId ? "this project" : "the server";
      if (count === 0) throw new UserError("not_found", `No workflow "${name}" is saved for ${place}.`);
      await recordAudit(tx, actor, {
        action: "workflow.removed",
        summary: `Removed the workflow ${name}`,
        projectId,
        data: { name },
      });
    });
    bus.emit("changed", "settings");
  },
});
