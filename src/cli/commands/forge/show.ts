import { FORGE_LABELS, WEBHOOK_EVENTS } from "@/core/forge/address";
import { formatClock } from "@/core/format";
import { connect, type Server } from "../../connection/connect";
import { EXIT } from "../../exit";
import { table } from "../../output/table";
import { type Part, stdout } from "../../output/terminal";
import { chooseProject } from "../../project/find";

export async function connectionLines({ api }: Server, projectId: string, secret: string | null): Promise<Part[][]> {
  const { connection } = await api.forge.get.query({ projectId });
  if (!connection) return [["The project is connected to no forge. Use `ralph-fleet forge connect`."]];
  const { kind, url, repository, login, webhookUrl, lastWebhookAt } = connection;
  return table([
    ["Forge", `${url}/${repository} (${FORGE_LABELS[kind]}), as ${login}`],
    ["Webhook", webhookUrl],
    ...(secret ? [["Secret", `${secret} (not shown again)`]] : []),
    ["Events", WEBHOOK_EVENTS[kind]],
    ["Last one", lastWebhookAt === null ? "none, so the forge is polled" : formatClock(lastWebhookAt)],
  ]);
}

export default async function show(flags: { project?: string; json?: boolean }) {
  const server = await connect();
  const { id: projectId } = await chooseProject(server.api, flags.project);
  if (flags.json) stdout.json((await server.api.forge.get.query({ projectId })).connection);
  else stdout.lines(await connectionLines(server, projectId, null));
  return EXIT.ok;
}
