import { resolve } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { packageVersion } from "@/node/package";
import { addAccessCommands } from "./access-commands";
import { addAgentCommands } from "./agent-commands";
import { addConfigCommands } from "./config-commands";
import { addDataCommands } from "./data-commands";
import { addForgeCommands } from "./forge-commands";
import { addMachineCommands } from "./machine-commands";
import { addMcpCommands } from "./mcp-commands";
import { addPrdCommands } from "./prd-commands";
import { addProjectCommands } from "./project-commands";
import { addRunCommands } from "./run-commands";
import { addStoryCommands } from "./story-commands";
import { addTellingCommands } from "./telling-commands";
import { filled } from "./values";
import { addWorkflowCommands } from "./workflow-commands";
import { addSkillCommands } from "./writing-commands";

export function createProgram(): Command {
  const program = new Command("ralph-fleet")
    .description("Runs coding agents on the stories of a PRD, and hands back a branch that has passed your checks.")
    .version(packageVersion())
    .exitOverride()

    // Or `--note --version` and `--check "-V"` would be read as the program's own options.
    .enablePositionalOptions();
  addRunCommands(program);
  addStoryCommands(program);
  addWorkflowCommands(program);
  addPrdCommands(program);
  addProjectCommands(program);
  addForgeCommands(program);
  addTellingCommands(program);
  addConfigCommands(program);
  addDataCommands(program);
  addAgentCommands(program);
  addMachineCommands(program);
  addSkillCommands(program);
  addMcpCommands(program);
  addAccessCommands(program);
  addCommonOptions(program);
  return program;
}

function addCommonOptions(command: Command): void {
  command.optionsGroup("Options:").option("--project-dir <folder>", "work as if started in that folder", enter);
  command.option("--remote <alias>", "use that server, of those in `remote list`", chooseRemote);
  command.commands.forEach(addCommonOptions);
}

function chooseRemote(alias: string): string {
  process.env.RALPH_FLEET_REMOTE = filled(alias);
  delete process.env.RALPH_FLEET_URL;
  return alias;
}

function enter(folder: string): string {
  // A relative data folder stays the one that the person meant.
  process.env.RALPH_FLEET_HOME &&= resolve(process.env.RALPH_FLEET_HOME);
  try {
    process.chdir(folder);
    return folder;
  } catch {
    throw new InvalidArgumentError("There is no such folder.");
  }
}
