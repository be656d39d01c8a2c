import type { Api } from "../connection/api";
import { badInput } from "../failures";
import { findRepository } from "../git/repository";
import { findProjectId } from "../run/checkout";

/** The project with this id or name; without one, that of the repository which the command runs in. */
export async function chooseProject(api: Api, idOrName: string | undefined) {
  const repository = idOrName === undefined ? await findRepository() : null;
  const wanted = idOrName ?? (repository && (await findProjectId(api, repository)));
  if (!wanted) throw badInput("This folder belongs to no project. Name one with --project.");
  const [match, ...others] = (await api.project.list.query()).filter(({ id, name }) => [id, name].includes(wanted));
  if (!match) throw badInput(`There is no project "${wanted}". \`ralph-fleet project list\` shows them.`);
  if (others.length === 0) return match;
  const choices = [match, ...others].map(({ id, source }) => `${id} (${source})`).join(", ");
  throw badInput(`Several projects are called ${wanted}. Use an id: ${choices}`);
}
