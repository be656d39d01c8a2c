import { formatClock } from "@/core/format";
import { connect } from "../connection/connect";
import { EXIT } from "../exit";
import { table } from "../output/table";
import { stdout } from "../output/terminal";
import { chooseProject } from "../project/find";

interface Flags {
  mine?: boolean;
  project?: string;
  json?: boolean;
}

export async function list(flags: Flags) {
  const { api } = await connect();
  const deliveries = flags.mine
    ? await api.delivery.listOwn.query()
    : await api.delivery.list.query({ projectId: (await chooseProject(api, flags.project)).id });
  const rows = deliveries.map(({ id, at, status, summary, detail }) => [
    id,
    formatClock(at),
    status,
    summary,
    detail ?? "",
  ]);
  if (flags.json) stdout.json({ deliveries });
  else stdout.lines(rows.length > 0 ? table(rows) : [["Nothing has been sent."]]);
  return EXIT.ok;
}

export async function retry(id: string, flags: Flags) {
  const { api } = await connect();
  if (flags.mine) await api.delivery.retryOwn.mutate({ id });
  else await api.delivery.retry.mutate({ id, projectId: (await chooseProject(api, flags.project)).id });
  stdout.line("It is being tried again.");
  return EXIT.ok;
}
