import { UserError } from "@/core/errors";
import { connect, type Server } from "../connection/connect";
import { findRepository } from "../git/repository";
import { findProjectId } from "../project/find";
import { resolveRun } from "./resolve-run";

/** Of this repository; outside one, of any. */
async function latestRun(connecting: Promise<Server>): Promise<string> {
  const [{ api }, repository] = await Promise.all([connecting, findRepository()]);
  const projectId = repository ? await findProjectId(api, repository) : undefined;
  const [latest] = repository && !projectId ? [] : (await api.run.list.query({ projectId, limit: 1 })).runs;
  if (latest) return latest.id;
  const where = repository ? "This repository has" : "There are";
  throw new UserError("not_found", `${where} no runs yet. Start one with \`ralph-fleet run\`.`);
}

/** For a command that changes no run, and so may guess which one is meant. */
export async function openRun(idOrName: string | undefined) {
  const connecting = connect();
  const wanted = idOrName ?? (await latestRun(connecting));
  const server = await connecting;
  return { server, detail: await server.api.run.get.query({ run: await resolveRun(server.api, wanted) }) };
}
