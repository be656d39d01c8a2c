import { z } from "zod";
import { RUN_STATUSES } from "@/core/statuses";
import { visibleProjects } from "../auth/actor";
import { defineOperation } from "../operation";
import { runSummaryInclude, runSummaryOmit, toRunSummary } from "./views";

export const listRuns = defineOperation({
  permission: "read",
  input: z
    .object({
      projectId: z.string().optional(),
      name: z.string().optional(),
      statuses: z.array(z.enum(RUN_STATUSES)).optional(),
      agent: z.string().optional(),
      workflow: z.string().optional(),
      search: z.string().trim().max(200).optional(),
      cursor: z.string().nullish(),
      limit: z.number().int().min(1).max(500).default(50),
    })
    .prefault({}),
  async run({ db, actor }, { projectId, name, statuses, agent, workflow, search, cursor, limit }) {
    const match = search && ({ contains: search.replace(/[\\%_]/g, "\\$&"), mode: "insensitive" } as const);
    const rows = await db.run.findMany({
      where: {
        projectId,
        project: visibleProjects(actor),
        name,
        agent,
        workflow: workflow === undefined ? undefined : { path: ["id"], equals: workflow },
        isHidden: false,
        status: statuses?.length ? { in: statuses } : undefined,
        OR: match ? [{ id: search }, { name: match }, { branch: match }, { project: { name: match } }] : undefined,
      },
      orderBy: [{ createdAt: "desc" }, { id: "desc" }],
      cursor: cursor ? { id: cursor } : undefined,
      take: limit + 1,
      include: runSummaryInclude,
      omit: runSummaryOmit,
    });
    return { runs: rows.slice(0, limit).map(toRunSummary), nextCursor: rows[limit]?.id ?? null };
  },
});
