import { z } from "zod";
import { UserError } from "@/core/errors";
import { defineOperation } from "../operation";
import { findProject, toProjectView } from "./find";

const projectInput = z.object({ projectId: z.string() });
const prdSelect = { id: true, name: true, path: true, storyCount: true, createdAt: true } as const;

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

export const listPrds = defineOperation({
  permission: "read",
  input: projectInput,
  async run({ db }, { projectId }) {
    const prds = await db.prd.findMany({
      where: { projectId },
      orderBy: { createdAt: "desc" },
      take: 200,
      select: prdSelect,
    });
    return prds.map((prd) => ({ ...prd, createdAt: prd.createdAt.getTime() }));
  },
});

export const getPrd = defineOperation({
  permission: "read",
  input: z.object({ prdId: z.string() }),
  async run({ db }, { prdId }) {
    const prd = await db.prd.findUnique({ where: { id: prdId }, select: { ...prdSelect, text: true } });
    if (!prd) throw new UserError("not_found", "There is no such PRD.");
    return { ...prd, createdAt: prd.createdAt.getTime() };
  },
});
