import { pluralise } from "@/core/format";
import { connect } from "../../connection/connect";
import { EXIT } from "../../exit";
import { table } from "../../output/table";
import { type Part, stderr, stdout } from "../../output/terminal";

const tokens = async () => (await connect()).api.workerToken;

function reveal(token: { command: string; notice: string | null }, json?: boolean) {
  if (token.notice) stderr.line(token.notice);
  if (json) {
    stdout.json(token);
  } else {
    stderr.line("Run this on the machine that is to join. The token is not shown again.");
    stdout.line(token.command);
  }
  return EXIT.ok;
}

export async function create(name: string, { project, json }: { project?: string[]; json?: boolean }) {
  return reveal(await (await tokens()).create.mutate({ name, projects: project }), json);
}

export async function rotate(token: string, { grace, json }: { grace?: number; json?: boolean }) {
  return reveal(await (await tokens()).rotate.mutate({ token, graceMs: grace }), json);
}

export async function limit(token: string, projects: string[]) {
  const { name } = await (await tokens()).limit.mutate({ token, projects });
  stdout.line(`The workers of ${name} may work on ${projects.join(", ") || "every project"}.`);
  return EXIT.ok;
}

export async function revoke(token: string) {
  const { name, workerCount } = await (await tokens()).revoke.mutate({ token });
  stdout.line(`Revoked ${name}, and removed its ${pluralise(workerCount, "worker")}.`);
  return EXIT.ok;
}

export async function list({ json }: { json?: boolean }) {
  const all = await (await tokens()).list.query();
  const headings = ["NAME", "CONNECTED", "CREATED BY", "PROJECTS"].map((heading): Part => ["dim", heading]);
  const rows = all.map(({ name, connectedWorkers, createdByName, projects }) => [
    name,
    String(connectedWorkers),
    createdByName,
    projects?.map((project) => project.name).join(", ") ?? "all",
  ]);
  if (json) stdout.json({ tokens: all });
  else if (all.length === 0) stdout.line("There is no worker token.");
  else stdout.lines(table([headings, ...rows]));
  return EXIT.ok;
}
