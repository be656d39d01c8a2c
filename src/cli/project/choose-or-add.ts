import type { Server } from "../connection/connect";
import { findRepository, readBranches } from "../git/repository";
import { ensureProject } from "../run/send";
import { chooseProject } from "./choose";

/** As `chooseProject`, but a repository that has had no run yet becomes a project. */
export async function chooseOrAddProject(server: Server, idOrName: string | undefined) {
  const { api } = server;
  const repository = idOrName === undefined ? await findRepository() : null;
  if (!repository) return chooseProject(api, idOrName);
  const { defaultBranch } = await readBranches(repository.root);
  return chooseProject(api, await ensureProject(server, repository, defaultBranch));
}
