import { projectOf } from "./config/project-of";
import type { Api } from "./connection/api";
import type { Server } from "./connection/connect";
import { badInput } from "./failures";
import { openRepository } from "./git/repository";
import type { ProjectFlags } from "./program/prd-commands";
import { findProjectId } from "./run/checkout";

/** The project that --project names, or this repository's. Undefined if that has none yet. */
export async function findProject(api: Api, { project }: ProjectFlags): Promise<string | undefined> {
  if (project === undefined) return findProjectId(api, await openRepository());
  const found = (await api.project.list.query()).filter(({ id, name }) => id === project || name === project);
  if (found.length > 1)
    throw badInput(`Several projects are called that. Use an id: ${found.map(({ id }) => id).join(", ")}.`);
  if (!found[0]) throw badInput(`There is no project "${project}".`);
  return found[0].id;
}

export async function findOrMakeProject(server: Server, flags: ProjectFlags): Promise<string> {
  const found = await findProject(server.api, flags);
  if (found) return found;
  return projectOf(server, await openRepository());
}
