import type { Api } from "../connection/api";
import { badInput } from "../failures";
import { findRepository } from "../git/repository";
import { findProjectId, findProjectNamed } from "../run/checkout";

/** The project with this id or name; without one, that of the repository which the command runs in. */
export async function chooseProject(api: Api, idOrName: string | undefined) {
  const repository = idOrName === undefined ? await findRepository() : null;
  const wanted = idOrName ?? (repository && (await findProjectId(api, repository)));
  if (!wanted) throw badInput("This folder belongs to no project. Name one with --project.");
  return findProjectNamed(await api.project.list.query(), wanted);
}
