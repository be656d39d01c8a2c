import { z } from "zod";
import { visibleProjects } from "../auth/actor";
import { defineOperation } from "../operation";
import { findProject, toProjectView } from "./find";

const projectInput = z.object({ projectId: z.string() });

export const listProjects = defineOperation({
  permission: "read",
  input: z.void(),
  run: async ({ db, actor }) =>
    (await db.project.findMany({ where: visibleProjects(actor), orderBy: { name: "asc" } })).map(toProjectView),
});

export const getProject = defineOperation({
  permission: "read",
  input: projectInput,
  run: async ({ db }, { projectId }) => toProjectView(await findProject(db, projectId)),
});
