import { UserError } from "@/core/errors";
import { parseWorkflow } from "@/core/workflow/parse";
import { modeOfFile } from "@/core/workflow/prompt-modes";
import type { WorkflowVersion } from "../database/generated/client";
import type { Services } from "../services";
import { listBuiltInIds, loadBuiltIn, loadPromptMode, STORY_LOOP, type WorkflowSource } from "./built-in";

/** The `scope` of a workflow that every project has. */
export const SERVER_SCOPE = "server";

export const scopesOf = (projectId: string | undefined) => (projectId ? [projectId, SERVER_SCOPE] : [SERVER_SCOPE]);

export function fromSaved({ text, name, projectId, version }: WorkflowVersion): WorkflowSource {
  return { text, workflow: parseWorkflow(text, name, { kind: projectId ? "project" : "server", version }) };
}

/** The project's own, else the server's, else the built-in one. */
async function findNamed({ db, config }: Services, projectId: string | undefined, name: string) {
  const saved = await db.workflowVersion.findFirst({
    where: { name, scope: { in: scopesOf(projectId) }, removedAt: null },
    orderBy: [{ projectId: { sort: "asc", nulls: "last" } }, { version: "desc" }],
  });
  if (saved) return fromSaved(saved);
  const isBuiltIn = name === STORY_LOOP || (await listBuiltInIds(config.packageRoot)).includes(name);
  return isBuiltIn ? loadBuiltIn(config.packageRoot, name) : null;
}

/** As `findNamed`, and then among the repository's prompt modes, which also go by their file's name. */
export async function findWorkflow(
  services: Services,
  projectId: string | undefined,
  name: string,
  listModes: () => Promise<string[]>,
): Promise<WorkflowSource> {
  const named = await findNamed(services, projectId, name);
  if (named) return named;
  const mode = modeOfFile(name) ?? name;
  if ((await listModes()).includes(mode)) return loadPromptMode(services.config.packageRoot, mode);
  throw new UserError(
    "not_found",
    `There is no workflow "${name}". "ralph-fleet workflow list" shows those there are.`,
  );
}
