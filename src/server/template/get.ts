import { z } from "zod";
import { builtInTemplate } from "@/core/prompt/template";
import { resolveSettings } from "@/core/settings";
import { type Context, defineOperation } from "../operation";
import { findProject } from "../project/find";
import { loadSettingLayers } from "../run/setting-layers";
import { loadStoryLoop } from "../workflow/built-in";

/** A project's settings, or without one the server's. */
export async function sharedSettings(context: Context, projectId: string | undefined) {
  const { server, project } = await loadSettingLayers(
    context,
    projectId === undefined ? undefined : await findProject(context.db, projectId),
  );
  return resolveSettings({ server, project });
}

export async function readTemplate(context: Context, projectId: string | undefined) {
  const { settings, sources } = await sharedSettings(context, projectId);
  if (settings.promptTemplate === null) {
    return { text: builtInTemplate(await loadStoryLoop(context.config.packageRoot)), source: "default" as const };
  }
  return {
    text: settings.promptTemplate,
    source: sources.promptTemplate === "project" ? ("project" as const) : ("server" as const),
  };
}

/** The template that holds for a project, or without one for the server, and where it comes from. */
export const getTemplate = defineOperation({
  permission: "read",
  input: z.object({ projectId: z.string().optional() }),
  run: (context, { projectId }) => readTemplate(context, projectId),
});
