import { z } from "zod";
import { entriesOf } from "@/core/config/spelling";
import { UserError } from "@/core/errors";
import { recordAudit } from "../audit/record";
import { addLearning } from "../learning/add";
import { defineOperation } from "../operation";
import { importPrd } from "../prd/import";
import { findProject } from "../project/find";
import { patchProjectLayer } from "../settings/change-project";
import { takeProjectFile } from "../settings/project-file";
import { checkTemplate } from "../template/check";
import { saveProjectTemplate } from "../template/save";
import { addProfiles, Steps } from "./steps";
import { surveyInput, surveyProject } from "./survey";
import { takeTask } from "./tasks";

export const applyMoveIn = defineOperation({
  permission: "project:configure",
  input: surveyInput.extend({ digest: z.string() }),
  async run(context, { projectId, checkout, digest }) {
    const { db, bus, actor } = context;
    const project = await findProject(db, projectId);
    const { takeover, view } = await surveyProject(context, project, checkout);
    if (view.digest !== digest)
      throw new UserError("conflict", "The files have changed since they were shown. Look again.");
    const { projectFile, template } = takeover;

    await checkTemplate(context.config, takeover.settings);
    const steps = new Steps();
    const set = await addProfiles(context, takeover, steps, "shared");
    await db.$transaction(async (tx) => {
      if (projectFile !== null) await takeProjectFile(tx, actor, projectId, projectFile);
      if (entriesOf(set).length > 0) await patchProjectLayer(tx, actor, projectId, { set, unset: [] });
      await tx.project.update({ where: { id: projectId }, data: { movedInAt: new Date() } });
      const summary = `Took over what the repository has${view.tools.length > 0 ? ` from ${view.tools.join(", ")}` : ""}`;
      await recordAudit(tx, actor, {
        action: "project.moved_in",
        summary,
        projectId,
        data: { unused: view.unused.map(({ place }) => place) },
      });
    });
    bus.emit("changed", "settings");

    if (template)
      await steps.take(template.path, () => saveProjectTemplate(context, { projectId, text: template.text }));
    for (const { path, text } of takeover.prds)
      await steps.take(path, () => importPrd(context, { projectId, path, text }));
    for (const { path, text } of takeover.learnings) {
      if (await db.learning.findFirst({ where: { projectId, text }, select: { id: true } })) continue;
      await steps.take(path, () => addLearning(context, { projectId, text }));
    }
    for (const task of takeover.tasks)
      await steps.take(task.folder, () => takeTask(context, project, checkout?.base, task));
    return { failures: steps.failures };
  },
});
