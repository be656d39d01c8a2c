import { normalize } from "node:path";
import { connect } from "../connection/connect";
import { badInput } from "../failures";
import { resolveRun } from "../run/resolve-run";
import { type Place, withOwnStatus } from "./place";

export async function openRun(idOrName: string, path: string | undefined): Promise<Place> {
  const { api } = await connect();
  const { run, prds } = await api.run.get.query({ run: await resolveRun(api, idOrName) });
  if (prds.length === 0) throw badInput(`The run ${run.name} has no PRD.`);
  const [own, other] = prds.filter((prd) => path === undefined || prd.path === normalize(path));
  if (!own || other)
    throw badInput(`The run ${run.name} has ${prds.map((prd) => prd.path).join(", ")}. Choose with --prd.`);
  const { prdId } = own;
  async function load() {
    const { version, stories, runs } = await api.prd.get.query({ prdId });
    const statuses = new Map(runs.find(({ id }) => id === run.id)?.stories.map(({ id, status }) => [id, status]));
    const placed = stories
      .map(withOwnStatus)
      .map((story) => ({ ...story, status: statuses.get(story.id) ?? story.status }));
    return { version, stories: placed };
  }
  const { version: baseVersion, stories } = await load();
  return {
    name: `the run ${run.name}`,
    read: () => stories,
    async change(changes) {
      await api.prd.edit.mutate({ prdId, baseVersion, changes, run: run.id });
      return (await load()).stories;
    },
  };
}
