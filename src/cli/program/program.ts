import { resolve } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { packageVersion } from "@/node/package";
import { addDataCommands } from "./data-commands";
import { addMachineCommands } from "./machine-commands";
import { addProjectCommands } from "./project-commands";
import { addRunCommands } from "./run-commands";
import { addStoryCommands } from "./story-commands";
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
  addProjectCommands(program);
  addDataCommands(program);
  addMachineCommands(program);
  addSkillCommands(program);
  addProjectDir(program);
  return program;
}

function addProjectDir(command: Command): void {
  command.optionsGroup("Options:").option("--project-dir <folder>", "work as if started in that folder", enter);
  command.commands.forEach(addProjectDir);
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
