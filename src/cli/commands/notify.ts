import { text } from "node:stream/consumers";
import { CHANNEL_LABELS, type ChannelKind } from "@/core/notify/channels";
import type { Topic } from "@/core/notify/news";
import { connect } from "../connection/connect";
import { EXIT } from "../exit";
import { badInput } from "../failures";
import { table } from "../output/table";
import { stdout } from "../output/terminal";
import { chooseProject } from "../project/find";

async function find(idOrName: string) {
  const { notify } = (await connect()).api;
  const [channel, other] = (await notify.list.query()).filter(({ id, name }) => [id, name].includes(idOrName));
  if (!channel) throw badInput(`You have no channel ${idOrName}. See \`ralph-fleet notify list\`.`);
  if (other) throw badInput(`Several channels are called ${idOrName}. Give an id, such as ${channel.id}.`);
  return { notify, ...channel };
}

export async function list(flags: { json?: boolean }) {
  const channels = await (await connect()).api.notify.list.query();
  const rows = channels.map(({ id, name, kind, target, topics }) => [
    id,
    name,
    CHANNEL_LABELS[kind],
    target,
    topics.join(", "),
  ]);
  if (flags.json) stdout.json({ channels });
  else stdout.lines(rows.length > 0 ? table(rows) : [["You have no channels. Use `ralph-fleet notify add`."]]);
  return EXIT.ok;
}

interface AddFlags {
  name?: string;
  project?: string[];
  on?: Topic[];
  tokenStdin?: boolean;
}

export async function add(kind: ChannelKind, given: string, flags: AddFlags) {
  if (given === "-" && flags.tokenStdin) throw badInput("Only one of the address and the token can come from stdin.");
  const address = given === "-" ? await text(process.stdin) : given;
  const token = flags.tokenStdin ? await text(process.stdin) : undefined;
  const { api } = await connect();
  const projectIds = await Promise.all((flags.project ?? []).map(async (name) => (await chooseProject(api, name)).id));
  const added = await api.notify.add.mutate({ kind, address, token, projectIds, name: flags.name, topics: flags.on });
  stdout.line(`Added ${added.name}. Try it with \`ralph-fleet notify test ${added.id}\`.`);
  if (added.secret) stdout.line(`Its secret is not shown again: ${added.secret}`);
  return EXIT.ok;
}

export async function test(idOrName: string) {
  const { notify, id, target } = await find(idOrName);
  await notify.test.mutate({ id });
  stdout.line(`A test message went to ${target}.`);
  return EXIT.ok;
}

export async function remove(idOrName: string) {
  const { notify, id, name } = await find(idOrName);
  await notify.remove.mutate({ id });
  stdout.line(`Removed ${name}.`);
  return EXIT.ok;
}
