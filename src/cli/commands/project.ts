import { connect } from "../connection/connect";
import { EXIT } from "../exit";
import { badInput } from "../failures";
import { canAsk, confirm } from "../output/ask";
import { table } from "../output/table";
import { type Part, stdout } from "../output/terminal";
import { chooseProject } from "../project/find";

interface Flags {
  project?: string;
}

export async function listProjects({ json }: { json?: boolean }) {
  const projects = await (await connect()).api.project.list.query();
  const headings = ["ID", "NAME", "SOURCE"].map((heading): Part => ["dim", heading]);
  const rows = projects.map(({ id, name, source, isArchived }) => [
    id,
    isArchived ? `${name} (archived)` : name,
    source,
  ]);
  if (json) stdout.json({ projects });
  else if (projects.length === 0) stdout.line("There are no projects yet. `ralph-fleet init` makes one.");
  else stdout.lines(table([headings, ...rows]));
  return EXIT.ok;
}

export async function renameProject(name: string, flags: Flags) {
  const { api } = await connect();
  const project = await chooseProject(api, flags.project);
  await api.project.rename.mutate({ projectId: project.id, name });
  stdout.line(`${project.name} is now called ${name}.`);
  return EXIT.ok;
}

export async function moveProject(source: string, flags: Flags) {
  const { api } = await connect();
  const { id: projectId, name } = await chooseProject(api, flags.project);
  const moved = await api.project.setSource.mutate({ projectId, source });
  stdout.line(`${name} now comes from ${moved.source}.`);
  return EXIT.ok;
}

const setArchived = (isArchived: boolean) => async (flags: Flags) => {
  const { api } = await connect();
  const { id: projectId, name } = await chooseProject(api, flags.project);
  await api.project.archive.mutate({ projectId, isArchived });
  stdout.line(isArchived ? `${name} is archived. Its history stays.` : `${name} can run again.`);
  return EXIT.ok;
};
export const archiveProject = setArchived(true);
export const unarchiveProject = setArchived(false);

export async function deleteProject(flags: Flags & { yes?: boolean }) {
  const { api } = await connect();
  const { id: projectId, name } = await chooseProject(api, flags.project);
  const what = `${name} with its runs, their output and every branch that has not been fetched`;
  if (!flags.yes && !canAsk()) throw badInput(`This deletes ${what}. Pass --yes to go ahead.`);
  if (!flags.yes && !(await confirm(`Delete ${what}?`))) return EXIT.notCompleted;
  await api.project.delete.mutate({ projectId, name });
  stdout.line(`Deleted ${name}. Its audit entries stay, and the repository itself was not touched.`);
  return EXIT.ok;
}
