import { listSome } from "@/core/text";
import { connect } from "../connection/connect";
import { badInput } from "../failures";
import { openRepository } from "../git/repository";
import { findProjectId } from "../project/find";

/** One of the PRDs that the server keeps for this repository's project. */
export async function findStoredPrd(wanted: string, minSlots?: number) {
  const [{ api }, repository] = await Promise.all([connect(minSlots), openRepository()]);
  const projectId = await findProjectId(api, repository);
  const all = projectId ? await api.prd.list.query({ projectId }) : [];
  const fits = (text: string) => text.toLowerCase() === wanted.toLowerCase();
  const matches = all.filter(({ prdId, name, path }) => [prdId, name, path].some(fits));
  const [match, other] = matches;
  if (!match) {
    const names = listSome(all.map(({ name }) => `"${name}"`)) || "none";
    throw badInput(`There is no stored PRD "${wanted}". This project has ${names}.`);
  }
  if (other) {
    const choices = listSome(matches.map(({ prdId, name, path }) => `${prdId} (${name}, ${path})`));
    throw badInput(`"${wanted}" fits several PRDs. Give the id of one: ${choices}.`);
  }
  const { prdId, name, branchName } = await api.prd.get.query({ prdId: match.prdId });
  return { prdId, name, branchName };
}
