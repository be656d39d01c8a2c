import { z } from "zod";
import { entriesOf } from "@/core/config/spelling";
import { describeTakeover } from "@/core/move-in/describe";
import { replay } from "@/core/move-in/recorded-source";
import { surveyPerson } from "@/core/move-in/survey";
import { may } from "../auth/actor";
import { type Context, defineOperation } from "../operation";
import { loadSettingLayers } from "../run/setting-layers";
import { changeOwnSettings } from "../settings/change-own";
import { saveProjectTemplate, saveServerTemplate } from "../template/save";
import { saveWorkflow } from "../workflow/save";
import { addProfiles, Steps } from "./steps";
import { recordingSchema } from "./survey";
import { dropFaultyTemplate } from "./template";

/** `into` is a project's id. It is not called projectId, as this is about the person, in a project or not. */
const input = z.object({ folders: recordingSchema, into: z.string().optional() });

/**
 * Workflows and templates belong to a project or to the server. Those of the data folder's owner become the server's,
 * so that they are in every repository as before. Anyone else's would then change everybody's runs.
 */
async function survey({ actor, config }: Context, { folders, into }: z.output<typeof input>) {
  const takeover = await surveyPerson(replay(folders));
  await dropFaultyTemplate(config, takeover);
  const projectId = actor.kind === "owner" ? undefined : into;
  if (actor.kind !== "owner" && !(projectId && may(actor, "project:configure", projectId))) {
    const homeless = [...takeover.workflows.splice(0), ...(takeover.template ? [takeover.template] : [])];
    takeover.template = null;
    for (const { path } of homeless) takeover.skip(path, "Import it in the repository of a project that you maintain");
  }
  return { takeover, projectId };
}

export const previewOwnMoveIn = defineOperation({
  permission: "account:manage",
  input,
  async run(context, given) {
    const { takeover, projectId } = await survey(context, given);
    const { person } = await loadSettingLayers(context);
    return { ...describeTakeover(takeover, person), isForEveryProject: projectId === undefined };
  },
});

export const applyOwnMoveIn = defineOperation({
  permission: "account:manage",
  input,
  async run(context, given) {
    const { takeover, projectId } = await survey(context, given);
    const { template } = takeover;
    const steps = new Steps();
    const set = await addProfiles(context, takeover, steps, "own");
    if (entriesOf(set).length > 0) await changeOwnSettings(context, { set });
    if (template) {
      const { path, text } = template;
      await steps.take(path, () =>
        projectId ? saveProjectTemplate(context, { projectId, text }) : saveServerTemplate(context, { text }),
      );
    }
    for (const { path, text } of takeover.workflows)
      await steps.take(path, () => saveWorkflow(context, { projectId, text }));
    return { failures: steps.failures };
  },
});
