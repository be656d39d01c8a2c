import { z } from "zod";
import { UserError } from "@/core/errors";
import { may } from "../auth/actor";
import { type Context, defineOperation } from "../operation";
import { findProject } from "../project/find";
import { surveyInput, surveyProject } from "./survey";

export const previewMoveIn = defineOperation({
  permission: "project:configure",
  input: surveyInput,
  run: async (context, { projectId, checkout }) =>
    (await surveyProject(context, await findProject(context.db, projectId), checkout)).view,
});

/** To a maintainer, until the project has a run or a person has decided. */
async function isOpen({ db, actor }: Context, id: string): Promise<boolean> {
  const where = { id, movedInAt: null, runs: { none: { isHidden: false } } };
  return may(actor, "project:configure", id) && (await db.project.count({ where })) > 0;
}

/** Lets a command spare itself reading the files. */
export const isOfferOpen = defineOperation({
  permission: "read",
  input: z.object({ projectId: z.string() }),
  run: (context, { projectId }) => isOpen(context, projectId),
});

/** What a project that has just been added could take over, if anything. */
export const offerMoveIn = defineOperation({
  permission: "project:configure",
  input: surveyInput,
  async run(context, { projectId, checkout }) {
    if (!(await isOpen(context, projectId))) return null;
    const project = await findProject(context.db, projectId);
    try {
      const { takeover, view } = await surveyProject(context, project, checkout);
      const hasNewFile = takeover.projectFile !== null && project.acceptedFile === null;
      return view.tools.length > 0 || hasNewFile ? view : null;
    } catch (error) {
      // Nobody asked for this, so a remote that is out of reach is no error here.
      if (error instanceof UserError) return null;
      throw error;
    }
  },
});
