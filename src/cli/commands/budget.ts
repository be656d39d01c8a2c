import { formatCost } from "@/core/format";
import { connect } from "../connection/connect";
import { EXIT } from "../exit";
import { stdout } from "../output/terminal";
import { chooseProject } from "../project/find";
import { chooseOrAddProject } from "../project/find-or-add";

export default async function budget(flags: { set?: number; remove?: boolean; project?: string; json?: boolean }) {
  const server = await connect();
  const { api } = server;
  const { id: projectId, name } = await (flags.set
    ? chooseOrAddProject(server, flags.project)
    : chooseProject(api, flags.project));
  if (flags.set || flags.remove) await api.money.setBudget.mutate({ projectId, limitUsd: flags.set ?? null });
  const figures = await api.money.budget.query({ projectId });
  const { limitUsd, spentUsd, reservedUsd } = figures;
  const of = limitUsd === null ? ", and has no budget" : ` of ${formatCost(limitUsd)}`;
  const reserved =
    limitUsd !== null && reservedUsd > 0 ? ` ${formatCost(reservedUsd)} is set aside for iterations under way.` : "";
  if (flags.json) stdout.json(figures);
  else stdout.line(`This month ${name} has a known cost of ${formatCost(spentUsd)}${of}.${reserved}`);
  return EXIT.ok;
}
