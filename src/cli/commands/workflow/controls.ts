import { routeName } from "@/core/workflow/describe";
import { connect } from "../../connection/connect";
import { EXIT } from "../../exit";
import { type Part, stdout } from "../../output/terminal";
import { type ControlFlags, control } from "../../run/control";
import { findWorkflow } from "../../run/find-workflow";
import { resolveRun } from "../../run/resolve-run";

export function step(runName: string, wanted: string | undefined, flags: ControlFlags) {
  return control(runName, flags, async ({ api }, run) => {
    const summary = await api.workflow.setStep.mutate({ run, step: wanted });
    const { walk } = await api.workflow.ofRun.query({ run });
    if (walk?.chosen) return [summary, `It goes to ${routeName(walk.chosen)} after the iteration under way.`];
    return [summary, walk?.isOver ? "It is done." : `It is at the step ${walk?.step}.`];
  });
}

export function applyChecklists(runName: string, names: string[], flags: ControlFlags) {
  return control(runName, flags, async ({ api }, run) => [
    await api.workflow.applyChecklists.mutate({ run, names }),
    `Applied: ${names.join(", ")}.`,
  ]);
}

async function findChecklists(runName: string | undefined) {
  if (runName === undefined) return { workflow: (await findWorkflow("phases")).workflow, walk: null };
  const { api } = await connect();
  return api.workflow.ofRun.query({ run: await resolveRun(api, runName) });
}

export async function listChecklists(runName: string | undefined, { json }: ControlFlags) {
  const { workflow, walk } = await findChecklists(runName);
  const checklists = (workflow.checklists?.lists ?? []).map((list) => ({
    ...list,
    applied: walk?.checklists.includes(list.name) ?? false,
  }));
  const lines = checklists.flatMap(({ name, title, items, applied }): Part[][] => [
    [["bold", name], `  ${title}`, ["green", applied ? "  applied" : ""]],
    ...items.map((item) => [`  - ${item}`]),
  ]);
  if (json) stdout.json({ checklists });
  else stdout.lines(lines.length > 0 ? lines : [[`The workflow ${workflow.id} has no checklists.`]]);
  return EXIT.ok;
}
