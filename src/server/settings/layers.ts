import { z } from "zod";
import { defineOperation } from "../operation";
import { findProject } from "../project/find";
import { loadSettingLayers } from "../run/setting-layers";

/** What the server and the reader say, and a project if one is named. `resolveSettings` makes the effective values of them. */
export const getLayers = defineOperation({
  permission: "read",
  input: z.object({ projectId: z.string().optional() }),
  run: async (context, { projectId }) =>
    loadSettingLayers(context, projectId ? await findProject(context.db, projectId) : undefined),
});
