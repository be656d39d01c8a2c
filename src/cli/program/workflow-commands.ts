import type { Command } from "commander";
import { lazyNamed } from "./lazy";
import { runCommand } from "./run-commands";
import { JSON_FLAG } from "./run-flags";
import { wholeNumber } from "./values";

const catalogue = () => import("../commands/workflow/catalogue");
const editing = () => import("../commands/workflow/editing");
const controls = () => import("../commands/workflow/controls");

const SERVER_FLAG = ["--server", "for every project, not just this repository's"] as const;

export function addWorkflowCommands(program: Command): void {
  program.commandsGroup("Workflows:");
  const workflow = program.command("workflow").description("list, show and edit workflows");
  workflow
    .command("list")
    .description("list the workflows that this repository can run")
    .option(...JSON_FLAG)
    .action(lazyNamed(catalogue, "list"));
  workflow
    .command("show")
    .description("print a workflow's YAML")
    .argument("<name>", "a workflow's id, or a YAML file")
    .option("--version <n>", "an earlier version", wholeNumber(1, 1_000_000))
    .option("--steps", "its steps, routes and versions instead")
    .option(...JSON_FLAG)
    .action(lazyNamed(catalogue, "show"));
  workflow
    .command("edit")
    .description("edit a workflow in VISUAL or EDITOR, and save it as a new version")
    .argument("<name>", "a workflow's id; a new one starts from an example")
    .option(...SERVER_FLAG)
    .action(lazyNamed(editing, "edit"));
  workflow
    .command("save")
    .description("save a YAML file as a new version of its workflow")
    .argument("<file>")
    .option(...SERVER_FLAG)
    .action(lazyNamed(editing, "save"));
  workflow
    .command("remove")
    .description("remove a saved workflow; a built-in one of that name applies again")
    .argument("<name>")
    .option(...SERVER_FLAG)
    .action(lazyNamed(editing, "remove"));

  runCommand(program, "step", "advance a run to its next step or phase, or set it")
    .alias("phase")
    .argument("[step]", 'a step, or "done"; it is entered whatever its guards say')
    .option(...JSON_FLAG)
    .action(lazyNamed(controls, "step"));
  const checklist = program.command("checklist").description("list and apply a workflow's named checklists");
  checklist
    .command("list")
    .description("show the checklists and their items")
    .argument("[run]", "a run's id or name; else those of the workflow phases")
    .option(...JSON_FLAG)
    .action(lazyNamed(controls, "listChecklists"));
  runCommand(checklist, "apply", "add checklists to a run's progress file, for its agents to work through")
    .argument("<names...>")
    .option(...JSON_FLAG)
    .action(lazyNamed(controls, "applyChecklists"));
}

/** The arguments less those of a workflow's own options, which `run` then has as `chosen`. */
export async function withoutWorkflowFlags(program: Command, args: string[]): Promise<string[]> {
  const run = program.commands.find((command) => command.name() === "run");
  const name = args.find(
    (arg, index) => !arg.startsWith("-") && !/^--(project-dir|remote)$/.test(args[index - 1] ?? ""),
  );
  if (!run || name !== "run" || !args.some((arg) => arg.startsWith("--workflow"))) return args;
  return (await import("../run/workflow-flags")).takeWorkflowFlags(run, args);
}
