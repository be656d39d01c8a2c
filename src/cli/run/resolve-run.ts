import type { Api } from "../connection/api";
import { findRepository } from "../git/repository";
import { findProjectId } from "../project/find";

const RUN_ID = /^[0-9a-f]{12}$/;

/** Projects share names such as "login", so a name means this repository's run before any other's. */
export async function resolveRun(api: Api, idOrName: string): Promise<string> {
  const repository = RUN_ID.test(idOrName) ? null : await findRepository();
  const projectId = repository && (await findProjectId(api, repository));
  if (!projectId) return idOrName;
  const { runs } = await api.run.list.query({ projectId, name: idOrName, limit: 1 });
  return runs[0]?.id ?? idOrName;
}
