import { z } from "zod";
import { UserError } from "@/core/errors";
import { fileOfMode, modeOfFile } from "@/core/workflow/prompt-modes";
import { type Context, defineOperation } from "../operation";
import { findProject } from "../project/find";
import { listBuiltInIds, loadBuiltIn, loadPromptMode } from "./built-in";
import { findWorkflow, fromSaved, SERVER_SCOPE, scopesOf } from "./find";
import { listPromptModes } from "./prompt-files";

const placeSchema = z.object({
  /** Left out: only the workflows that every project has. */
  projectId: z.string().optional(),
  /** The prompt modes in the caller's own checkout. */
  modes: z
    .array(z.string().refine((mode) => modeOfFile(fileOfMode(mode)) !== null, "That is not a mode's name"))
    .max(200)
    .optional(),
});

/** From the default branch as it was last fetched, so that looking costs the remote nothing. */
async function findModes({ db, hubs }: Context, { projectId, modes }: z.infer<typeof placeSchema>): Promise<string[]> {
  if (modes || !projectId) return modes ?? [];
  const project = await findProject(db, projectId);
  const hub = await hubs.open(project.id);
  const args = ["rev-parse", "--verify", "--quiet", `refs/remotes/origin/${project.defaultBranch}^{tree}`];
  return listPromptModes(project, hub, (await hub.git(args, { answers: [1] })).trim() || null);
}

export const listWorkflows = defineOperation({
  permission: "read",
  input: placeSchema.extend({ includeHidden: z.boolean().default(false) }),
  async run(context, input) {
    const { packageRoot } = context.config;
    const [modes, builtInIds, saved] = await Promise.all([
      findModes(context, input),
      listBuiltInIds(packageRoot),
      context.db.workflowVersion.findMany({
        where: { scope: { in: scopesOf(input.projectId) }, removedAt: null },
        orderBy: [{ projectId: { sort: "asc", nulls: "last" } }, { version: "desc" }],
        distinct: ["name"],
      }),
    ]);
    const sources = await Promise.all([
      ...modes.map((mode) => loadPromptMode(packageRoot, mode)),
      ...builtInIds.map((id) => loadBuiltIn(packageRoot, id)),
      ...saved.map(fromSaved),
    ]);
    // Of two with one id, the later is the one that a run gets.
    return [...new Map(sources.map(({ workflow }) => [workflow.id, workflow])).values()]
      .filter(({ hidden }) => !hidden || input.includeHidden)
      .map(({ id, title, description, origin, hidden }) => ({ id, title, description, origin, hidden }))
      .sort((a, b) => a.id.localeCompare(b.id));
  },
});

export const getWorkflow = defineOperation({
  permission: "read",
  input: placeSchema.extend({
    name: z.string().min(1).max(1_000),
    version: z.number().int().positive().max(1e9).optional(),
  }),
  async run(context, input) {
    const { db } = context;
    const { projectId, name, version } = input;
    const current = await findWorkflow(context, projectId, name, () => findModes(context, input));
    const { id, origin } = current.workflow;
    const where = { name: id, scope: origin.kind === "project" ? projectId : SERVER_SCOPE };
    const select = { version: true, authorName: true, createdAt: true };
    const rows = origin.version
      ? await db.workflowVersion.findMany({ where, select, orderBy: { version: "desc" } })
      : [];
    const versions = rows.map(({ createdAt, ...row }) => ({ ...row, createdAt: createdAt.getTime() }));
    if (version === undefined) return { ...current, versions };
    const earlier = origin.version && (await db.workflowVersion.findFirst({ where: { ...where, version } }));
    if (!earlier) throw new UserError("not_found", `The workflow ${id} has no version ${version}.`);
    return { ...fromSaved(earlier), versions };
  },
});
