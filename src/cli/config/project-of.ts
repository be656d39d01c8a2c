import type { Server } from "../connection/connect";
import { type Repository, readBranches } from "../git/repository";
import { ensureProject } from "../run/send";

/** The id of the repository's project, which is made if need be. */
export async function projectOf(server: Server, repository: Repository): Promise<string> {
  return ensureProject(server, repository, (await readBranches(repository.root)).defaultBranch);
}
