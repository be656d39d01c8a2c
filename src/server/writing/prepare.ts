import { z } from "zod";
import { defineOperation } from "../operation";
import { findProject } from "../project/find";
import { findBase } from "../run/base";
import { listSkills } from "./skills";

const MAX_SKILLS = 100;

/** What the form for a new chat offers: the commit whose files it can name, and the repository's skills. */
export const prepareChat = defineOperation({
  permission: "read",
  input: z.object({ projectId: z.string() }),
  async run(context, { projectId }) {
    const project = await findProject(context.db, projectId);
    const hub = await context.hubs.open(project.id);
    const { commit } = await findBase(context, hub, project, { branches: {} });
    return { projectName: project.name, commit, skills: (await listSkills(hub, commit)).slice(0, MAX_SKILLS) };
  },
});
