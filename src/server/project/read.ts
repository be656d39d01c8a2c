import { z } from "zod";
import { defineOperation } from "../operation";
import { findProject, toProjectView } from "./find";

const projectInput = z.object({ projectId: z.string() });

export const listProjects = defineOperation({
  permission: "read",
  input: z.void(),
  run: async ({ db }) => (await db.project.findMany({ orderBy: { name: "asc" } })).map(toProjectView),
});

export const getProject = defineOperation({
  permission: "read",
  input: projectInput,
  run: async ({ db }, { projectId }) => toProjectView(await findProject(db, projectId)),
});
