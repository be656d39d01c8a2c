import { type Command, Option } from "commander";
import type { ChosenWorkflow } from "../run/workflow-flags";
import { addAdjustableFlags, addProofFlags, type SettingFlags } from "./setting-flags";
import { commaSeparated, filled, repeated, wholeNumber } from "./values";

export interface FollowFlags extends SettingFlags {
  detach?: boolean;
  verbose?: boolean;
  json?: boolean;
}

export interface RunFlags extends FollowFlags {
  prd?: string[];
  storedPrd?: string;
  tracker?: "prd" | "beads" | "issues";
  epic?: string[];
  epics?: string[];
  milestone?: string;
  issue?: number[];
  workflow?: string;
  /** Set ahead of parsing, for any workflow but the story loop. */
  chosen?: ChosenWorkflow;
  step?: string;
  file?: string;
  secretFile?: string[];
  story?: string[];
  label?: string[];
  branch?: string;
  name?: string;
  once?: boolean;
  dryRun?: boolean;
}

export const JSON_FLAG = ["--json", "print one JSON object, and progress on stderr"] as const;

export const PROJECT_FLAG = ["--project <name>", "a project by its name or id; else this repository's"] as const;

export const FILE_FLAG = [
  "--secret-file <path[=source]>",
  "a file such as .env, for the workspace and never committed",
] as const;

const issueNumbers = (text: string, earlier: number[] = []) => [
  ...earlier,
  ...commaSeparated(text).map((number) => wholeNumber(1, 1_000_000_000)(number.replace(/^#/, ""))),
];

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
    .addOption(new Option("--tracker <kind>", "where the stories come from").choices(["prd", "beads", "issues"]))
    .option("--epic <id>", "the beads under this epic; repeat it for each", repeated)
    .option("--epics <ids>", "the same, with commas between", commaSeparated)
    .option("--milestone <title>", "the forge's open issues in this milestone", filled)
    .option("--issue <numbers>", "these issues of the forge: 12,15", issueNumbers)
    .option("--stored-prd <name>", "a PRD that is kept on the server, by its name, path or id", filled)
    .option("--workflow <name>", "a workflow's id, a YAML file or a prompt mode; with --help, its options too", filled)
    .option("--file <path>", "read the workflow's request from this file", filled)
    .option("--step <step>", "start the workflow at this step", filled)
    .option("--story <ids>", "only these stories: US-1,US-4..US-7", commaSeparated)
    .option("--label <labels>", "only stories with one of these labels", commaSeparated)
    .option("--branch <name>", "the run branch", filled)
    .option("--name <name>", "the run's name", filled)
    .option(...FILE_FLAG, repeated)
    .option("--once", "stop after one iteration")
    .option("--dry-run", "show the order, the checks and the first prompt, and run nothing")
    .optionsGroup("Pull request:")
    .option("--pull-request", "push each checked commit to the project's forge, and open a pull request")
    .option("--no-pull-request", "open none, whatever the project says")
    .option("--base-branch <name>", "the branch that the pull request is for", filled)
    .optionsGroup("Prompt modes:")
    .option("--main-branch <name>", "the branch to take in before each iteration", filled)
    .option("--push", "push the run branch after each checked commit")
    .option("--land-on-main", "move the main branch to each checked commit")
    .option("--tag", "tag each checked commit with the next patch version")
    .option("--no-tag", "make no tags, whatever the project says");
  return addOutputFlags(addProofFlags(addAdjustableFlags(command)));
}

export function addResumeFlags(command: Command): Command {
  return addOutputFlags(addAdjustableFlags(command));
}
