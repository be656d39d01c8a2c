import { describeGuard, describeOrigin, routeName, traitsOf } from "@/core/workflow/describe";
import { diagramOf } from "@/core/workflow/diagram";
import { findStep, type Workflow } from "@/core/workflow/schema";
import { EXIT } from "../../exit";
import { table } from "../../output/table";
import { type Part, stdout } from "../../output/terminal";
import { findPlace, findWorkflow } from "../../run/find-workflow";

export async function list({ json }: { json?: boolean }) {
  const { api, place } = await findPlace();
  const workflows = await api.workflow.list.query(place);
  const rows = workflows.map(({ id, title, origin }): Part[] => [id, ["dim", describeOrigin(origin)], title]);
  if (json) stdout.json({ workflows });
  else stdout.lines(table(rows));
  return EXIT.ok;
}

function stepRows(workflow: Workflow): Part[][] {
  const { nodes, edges } = diagramOf(workflow);
  return nodes.flatMap((id) => {
    const step = findStep(workflow, id);
    if (!step) return [];
    const routes = edges.filter(({ from }) => from === id).map(({ to }) => routeName(to));
    const facts = [
      ...traitsOf(step),
      ...step.requires.map((path) => `needs ${path}`),
      ...step.guards.map(describeGuard),
    ];
    return [[["bold", id], `-> ${routes.join(", ")}`, ["dim", facts.join("; ")]] satisfies Part[]];
  });
}

export async function show(name: string, flags: { version?: number; steps?: boolean; json?: boolean }) {
  const found = await findWorkflow(name, flags.version);
  const { text, workflow, versions } = found;
  const history = versions.map(({ version, authorName, createdAt }) => [
    `Version ${version}`,
    new Date(createdAt).toISOString().slice(0, 16).replace("T", " "),
    authorName,
  ]);
  if (flags.json) stdout.json(found);
  else if (!flags.steps) stdout.line(text.replace(/\r?\n$/, ""));
  else {
    stdout.line(["bold", workflow.title], ` (${describeOrigin(workflow.origin)})`);
    stdout.lines([...table(stepRows(workflow), "  "), ...table(history)]);
  }
  return EXIT.ok;
}
