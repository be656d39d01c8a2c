import type { Server } from "../connection/connect";
import { findRepository, openRepository, type Repository, readBranches } from "../git/repository";
import { ensureProject } from "../run/send";
import { chooseProject, findProject } from "./find";

/** The id of the repository's project, which is made if need be. */
export async function projectOf(server: Server, repository: Repository): Promise<string> {
  return ensureProject(server, repository, (await readBranches(repository.root)).defaultBranch);
}

/** As `chooseProject`, but a repository that has had no run yet becomes a project. */
export async function chooseOrAddProject(server: Server, idOrName: string | undefined) {
  const repository = idOrName === undefined ? await findRepository() : null;
  return chooseProject(server.api, repository ? await projectOf(server, repository) : idOrName);
}

/** As `findProject`, which also takes the project of the repository's origin. Only without any is one made. */
export async function findOrAddProject(server: Server, flags: { project?: string }): Promise<string> {
  return (await findProject(server.api, flags)) ?? projectOf(server, await openRepository());
}
