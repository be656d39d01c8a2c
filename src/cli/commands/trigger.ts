import { formatClock } from "@/core/format";
import { connect } from "../connection/connect";
import { EXIT } from "../exit";
import { badInput } from "../failures";
import { table } from "../output/table";
import { stdout } from "../output/terminal";
import { chooseProject } from "../project/find";
import { chooseOrAddProject } from "../project/find-or-add";

interface Flags {
  project?: string;
  json?: boolean;
}

interface AddFlags extends Flags {
  cron?: string;
  timeZone?: string;
  prd?: string[];
  label?: string[];
  workflow?: string;
  request?: string;
  maxIterations?: number;
}

async function open(flags: Flags) {
  const { api } = await connect();
  const { id: projectId } = await chooseProject(api, flags.project);
  return { calls: api.trigger, projectId, triggers: await api.trigger.list.query({ projectId }) };
}

async function find(name: string, flags: Flags) {
  const { calls, projectId, triggers } = await open(flags);
  const id = triggers.find((trigger) => trigger.name === name)?.id;
  if (!id) throw badInput(`There is no trigger ${name}. See \`ralph-fleet trigger list\`.`);
  return { calls, named: { projectId, id } };
}

function say(text: string) {
  stdout.line(text);
  return EXIT.ok;
}

export async function list(flags: Flags) {
  const { triggers } = await open(flags);
  const rows = triggers.map(({ name, schedule, url, startsAs, isPaused, nextAt }) => [
    name,
    schedule ? `${schedule.cron} (${schedule.timeZone})` : (url ?? ""),
    `as ${startsAs}`,
    nextAt ? `next ${formatClock(nextAt)}` : isPaused ? "paused" : "",
  ]);
  if (flags.json) stdout.json({ triggers });
  else stdout.lines(rows.length > 0 ? table(rows) : [["There are no triggers. Use `ralph-fleet trigger add`."]]);
  return EXIT.ok;
}

export async function add(name: string, flags: AddFlags) {
  const { cron, timeZone = Intl.DateTimeFormat().resolvedOptions().timeZone, label, maxIterations } = flags;
  if (flags.timeZone && !cron) throw badInput("--time-zone goes with --cron.");
  if (flags.request && !flags.workflow) throw badInput("--request goes with --workflow.");
  const server = await connect();
  const { id: projectId } = await chooseOrAddProject(server, flags.project);
  const issues = label ? [{ tracker: { kind: "issues" as const, labels: label } }] : [];
  const request = {
    prds: [...(flags.prd ?? []).map((path) => ({ path })), ...issues],
    workflow: flags.workflow ? { name: flags.workflow, request: flags.request } : undefined,
    settings: { maxIterations },
  };
  const schedule = cron ? { cron, timeZone } : null;
  const { url, secret } = await server.api.trigger.save.mutate({ projectId, name, schedule, request });
  if (url && secret)
    stdout.lines(
      table([
        ["Address", url],
        ["Secret", `${secret} (not shown again)`],
      ]),
    );
  return say(`Added ${name}. It works while the server runs: see \`ralph-fleet service\`.`);
}

export async function fire(name: string, flags: Flags) {
  const { calls, named } = await find(name, flags);
  await calls.fire.mutate(named);
  return say(`Set off ${name}. \`ralph-fleet delivery list\` shows what comes of it.`);
}

const setPaused = (isPaused: boolean) => async (name: string, flags: Flags) => {
  const { calls, named } = await find(name, flags);
  await calls.pause.mutate({ ...named, isPaused });
  return say(`${isPaused ? "Paused" : "Resumed"} ${name}.`);
};
export const pause = setPaused(true);
export const resume = setPaused(false);

export async function remove(name: string, flags: Flags) {
  const { calls, named } = await find(name, flags);
  await calls.remove.mutate(named);
  return say(`Deleted ${name}.`);
}
