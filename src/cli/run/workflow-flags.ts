import { parseArgs } from "node:util";
import type { Command } from "commander";
import type { Workflow } from "@/core/workflow/schema";
import type { WorkflowChoice } from "@/protocol/inputs";
import { badInput } from "../failures";
import { table } from "../output/table";
import { plain } from "../output/terminal";
import { findWorkflow } from "./find-workflow";

export interface ChosenWorkflow {
  workflow: Workflow;
  choice: WorkflowChoice;
}

const REQUEST_FORMS = { argv: "as an argument", file_flag: "with --file", stdin: "on stdin" };

export function describeRequestForms({ request }: Workflow): string {
  return request?.kind === "runtime" ? request.forms.map((form) => REQUEST_FORMS[form]).join(", or ") : "";
}

/** `flags` says of each whether it takes a value. The later of two entries wins. */
function findOptions(args: string[], flags: [flag: string, takesValue: boolean][]) {
  const options = Object.fromEntries(
    flags.map(([flag, takesValue]) => [flag.slice(2), { type: takesValue ? "string" : "boolean" } as const]),
  );
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
  return tokens.filter((token) => token.kind === "option");
}

function helpText(workflow: Workflow): string {
  const rows = [
    ...workflow.options.map(({ flag, valueName, help, default: given }) => [
      `${flag} <${valueName}>`,
      `${help} ${given === null ? "(required)" : given === "" ? "" : `(default: ${given})`}`,
    ]),
    ...workflow.switches.map(({ flag, help }) => [flag, help]),
  ];
  const forms = describeRequestForms(workflow);
  const lines = [
    `\nThe workflow ${workflow.id}: ${workflow.title}`,
    workflow.description,
    forms && `Give its request ${forms}.`,
    rows.length > 0 ? "\nIts options:" : "It has no options of its own.",
    ...table(rows, "  ").map((row) => row.join("").trimEnd()),
  ];
  return plain(lines.filter(Boolean).join("\n"));
}

/** The workflow has to be looked for where the command will work. Commander applies these flags again later. */
async function findAsIfParsed(run: Command, found: ReturnType<typeof findOptions>, name: string) {
  const startedIn = process.cwd();
  for (const { rawName, value } of found) {
    if (value === undefined || (rawName !== "--project-dir" && rawName !== "--remote")) continue;
    try {
      run.options.find(({ long }) => long === rawName)?.parseArg?.(value, undefined);
    } catch (error) {
      throw badInput(`${rawName} ${value}: ${error instanceof Error ? error.message : error}`);
    }
  }
  return findWorkflow(name).finally(() => process.chdir(startedIn));
}

/**
 * A workflow brings flags of its own, which Commander cannot know. This finds the workflow, gives `run` its choices as
 * the option `chosen`, and answers with the arguments that are left. Where a flag is also one of run's, the workflow wins.
 */
export async function takeWorkflowFlags(run: Command, args: string[]): Promise<string[]> {
  const own = run.options.map(({ long = "", required }): [string, boolean] => [long, required]);
  const early = findOptions(args, own);
  const name = early.findLast(({ rawName }) => rawName === "--workflow")?.value;
  if (!name || name === "prd") return args;
  const { workflow, text } = await findAsIfParsed(run, early, name);
  run.addHelpText("after", helpText(workflow));

  const brought = [...workflow.options, ...workflow.switches].filter(({ flag }) => flag !== "--workflow");
  const options = new Map<string, string>();
  const switches: string[] = [];
  const taken = new Set<number>();
  for (const token of findOptions(args, [
    ...own,
    ...brought.map((each): [string, boolean] => [each.flag, "id" in each]),
  ])) {
    const { rawName, value, index, inlineValue } = token;
    const match = brought.find(({ flag }) => flag === rawName);
    if (!match) continue;
    if ("id" in match !== (value !== undefined))
      throw badInput(`${rawName} ${"id" in match ? "needs a" : "takes no"} value.`);
    if ("id" in match) options.set(match.id, value ?? "");
    else switches.push(rawName);
    taken.add(index).add(inlineValue === false ? index + 1 : index);
  }
  const source = workflow.origin.kind === "file" ? { name, text } : { name: workflow.id };
  const chosen: ChosenWorkflow = { workflow, choice: { ...source, options: Object.fromEntries(options), switches } };
  run.setOptionValue("chosen", chosen);
  return args.filter((_arg, index) => !taken.has(index));
}
