import { hostname } from "node:os";
import { basename } from "node:path";
import { starterWorkflow } from "@/core/workflow/describe";
import { inspectWorkflow, type Problem, parseWorkflow } from "@/core/workflow/parse";
import { editText } from "../../editor";
import { EXIT } from "../../exit";
import { openRepository, readBranches } from "../../git/repository";
import { canAsk, confirm } from "../../output/ask";
import { stdout } from "../../output/terminal";
import { findPlace, readWorkflowFile } from "../../run/find-workflow";

interface ScopeFlags {
  server?: boolean;
}

const MARK = "# ralph-fleet: ";
const ORIGIN = { kind: "file", version: null } as const;

/** Where a workflow is saved. A repository that has had no run yet becomes a project. */
async function findScope({ server }: ScopeFlags) {
  const { api, place } = await findPlace();
  if (server) return { api, place: { modes: place.modes, projectId: undefined } };
  if (place.projectId) return { api, place };
  const { root, path } = await openRepository();
  const { defaultBranch } = await readBranches(root);
  const project = await api.project.ensure.mutate({ name: basename(path), path, host: hostname(), defaultBranch });
  return { api, place: { ...place, projectId: project.id } };
}

/** Each problem as a comment above its line. */
export function withProblems(text: string, problems: Problem[]): string {
  const lines = text.split("\n");
  for (const { line, message } of problems.toReversed()) {
    lines.splice(line - 1, 0, `${/^ */.exec(lines[line - 1] ?? "")?.[0]}${MARK}${message.replaceAll("\n", " ")}`);
  }
  return lines.join("\n");
}

function withoutProblems(text: string): string {
  return text
    .split("\n")
    .filter((line) => !line.trimStart().startsWith(MARK))
    .join("\n");
}

function tellSaved({ name, version }: { name: string; version: number }): void {
  stdout.line(`Saved version ${version} of ${name}. Runs that have started keep theirs.`);
}

export async function edit(name: string, flags: ScopeFlags) {
  const { api, place } = await findScope(flags);
  const known = await api.workflow.list.query({ ...place, includeHidden: true });
  const current = known.some(({ id }) => id === name) ? await api.workflow.get.query({ ...place, name }) : null;
  const { kind, version = null } = current?.workflow.origin ?? {};
  const file = `${name.replace(/[^\w.-]/g, "-")}.yaml`;
  async function save(edited: string): Promise<void> {
    const text = withoutProblems(edited);
    const { problems } = inspectWorkflow(text, ORIGIN);
    const error = problems.find(({ severity }) => severity === "error");
    const mayMend = error && canAsk() && (await confirm(`Line ${error.line}: ${error.message} Edit it again?`));
    if (mayMend && (await editText(file, withProblems(text, problems), save))) return;
    const isSame = parseWorkflow(text, file, ORIGIN).id === current?.workflow.id;
    const baseVersion = isSame && kind === (flags.server ? "server" : "project") ? version : null;
    tellSaved(await api.workflow.save.mutate({ projectId: place.projectId, text, baseVersion }));
  }
  if (!(await editText(file, current?.text ?? starterWorkflow(name), save))) stdout.line("Nothing was changed.");
  return EXIT.ok;
}

export async function save(file: string, flags: ScopeFlags) {
  const { text } = await readWorkflowFile(file);
  const { api, place } = await findScope(flags);
  tellSaved(await api.workflow.save.mutate({ projectId: place.projectId, text }));
  return EXIT.ok;
}

export async function remove(name: string, flags: ScopeFlags) {
  const { api, place } = await findScope(flags);
  await api.workflow.remove.mutate({ projectId: place.projectId, name });
  stdout.line(`Removed ${name}.`);
  return EXIT.ok;
}
