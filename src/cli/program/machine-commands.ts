import { type Command, Option } from "commander";
import { addFleetCommands, addServeFlags } from "./fleet-commands";
import { lazy } from "./lazy";
import { JSON_FLAG } from "./run-flags";
import { commaSeparated } from "./values";
import { addCreateCommand } from "./writing-commands";

export function addMachineCommands(program: Command): void {
  program.commandsGroup("This machine:");
  addServeFlags(program.command("serve"))
    .description("run the server, with a worker")
    .addOption(new Option("--background").hideHelp())
    .action(async (flags) => (await import("../commands/serve")).default(flags));
  addFleetCommands(program);
  program
    .command("doctor")
    .description("check git, the sandbox, the database, the queue and the agents")
    .option(...JSON_FLAG)
    .action(lazy(() => import("../commands/doctor")));
  const prd = program.command("prd").description("work with PRD files");
  addCreateCommand(prd);
  prd
    .command("convert")
    .description("print a PRD in the common JSON form or as Markdown, or make beads of it")
    .argument("<file>")
    .addOption(new Option("--to <format>").choices(["json", "markdown", "beads"]).makeOptionMandatory())
    .option("--label <labels>", "labels for each of the beads", commaSeparated)
    .action(lazy(() => import("../commands/prd/convert")));
}
