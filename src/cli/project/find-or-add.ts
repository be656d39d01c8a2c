import type { Server } from "../connection/connect";
import { findRepository, type Repository, readBranches } from "../git/repository";
import { ensureProject } from "../run/send";
import { chooseProject } from "./find";

/** The id of the repository's project, which is made if need be. */
export async function projectOf(server: Server, repository: Repository): Promise<string> {
  return ensureProject(server, repository, (await readBranches(repository.root)).defaultBranch);
}

/** As `chooseProject`, but a repository that has had no run yet becomes a project. */
export async function chooseOrAddProject(server: Server, idOrName: string | undefined) {
  const repository = idOrName === undefined ? await findRepository() : null;
  return chooseProject(server.api, repository ? await projectOf(server, repository) : idOrName);
}
