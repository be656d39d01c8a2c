import { type Command, Option } from "commander";
import { addAdjustableFlags, addProofFlags, type SettingFlags } from "./setting-flags";
import { commaSeparated, filled, repeated } from "./values";

export interface FollowFlags extends SettingFlags {
  detach?: boolean;
  verbose?: boolean;
  json?: boolean;
}

export interface RunFlags extends FollowFlags {
  prd?: string[];
  workflow?: string;
  file?: string[];
  story?: string[];
  label?: string[];
  branch?: string;
  name?: string;
  once?: boolean;
  dryRun?: boolean;
}

export const JSON_FLAG = ["--json", "print one JSON object, and progress on stderr"] as const;

export const FILE_FLAG = [
  "--file <path[=source]>",
  "a file such as .env, for the workspace and never committed",
] as const;

function addOutputFlags(command: Command): Command {
  return command
    .optionsGroup("Output:")
    .option("--detach", "leave as soon as the run is going")
    .option("--verbose", "show the output of agents and checks")
    .option(...JSON_FLAG);
}

export function addRunFlags(command: Command): Command {
  command
    .optionsGroup("What to run:")
    .option("--prd <file>", "a PRD; without one, the usual places are searched", repeated)
    .addOption(new Option("--workflow <name>", "the workflow").choices(["prd"]))
    .option("--story <ids>", "only these stories: US-1,US-4..US-7", commaSeparated)
    .option("--label <labels>", "only stories with one of these labels", commaSeparated)
    .option("--branch <name>", "the run branch", filled)
    .option("--name <name>", "the run's name", filled)
    .option(...FILE_FLAG, repeated)
    .option("--once", "stop after one iteration")
    .option("--dry-run", "show the order, the checks and the first prompt, and run nothing");
  return addOutputFlags(addProofFlags(addAdjustableFlags(command)));
}

export function addResumeFlags(command: Command): Command {
  return addOutputFlags(addAdjustableFlags(command));
}
