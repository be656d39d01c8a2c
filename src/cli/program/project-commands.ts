import type { Command } from "commander";
import { lazy } from "./lazy";
import { FILE_FLAG, JSON_FLAG } from "./run-flags";
import { ENV_FLAG, SETTINGS_FLAG, SETUP_FLAG, type SettingFlags } from "./setting-flags";
import { duration, repeated } from "./values";

export interface TrialFlags extends SettingFlags {
  secretFile?: string[];
}

function trialCommand(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .option(...SETUP_FLAG)
    .option(...ENV_FLAG)
    .option(...FILE_FLAG, repeated)
    .option(...SETTINGS_FLAG);
}

export function addProjectCommands(program: Command): void {
  program.commandsGroup("This project:");
  trialCommand(program, "test", "run the set-up, the services and the checks on a worker, with no model")
    .option("--check <shell>", "a command that must exit 0, in place of the project's checks", repeated)
    .option("--check-timeout <time>", "time for one check, and for the set-up", duration)
    .option("--verbose", "show their output")
    .option(...JSON_FLAG)
    .action(lazy(() => import("../commands/test")));
  trialCommand(program, "shell", "open a shell in the sandbox that checks get, on this machine")
    .option("-c, --command <shell>", "run this there instead")
    .action(async (flags) => (await import("../commands/shell")).default(flags));
}
