import { type Command, Option } from "commander";
import type { SettingsLayer } from "@/core/settings";
import { addProfileFlags, type ProfileFlags } from "./profile-flags";
import { commaSeparated, dollars, duration, filled, repeated, timeLimit, wholeNumber } from "./values";

type NamedLikeItsFlag =
  | "agent"
  | "agentCommand"
  | "model"
  | "parallel"
  | "redBase"
  | "approval"
  | "maxIterations"
  | "maxStoryIterations"
  | "maxFailures"
  | "maxQuestions"
  | "setup"
  | "onFailure"
  | "review"
  | "reviewAgent"
  | "reviewAgentCommand"
  | "reviewModel"
  | "pullRequest"
  | "baseBranch"
  | "mainBranch"
  | "push"
  | "landOnMain"
  | "tag"
  | "network"
  | "sandbox";

export interface SettingFlags extends Pick<SettingsLayer, NamedLikeItsFlag>, ProfileFlags {
  env?: string[];
  allowHost?: string[];
  forward?: string[];
  workerLabel?: string[];
  maxCost?: number;
  maxRuntime?: number;
  iterationTimeout?: number;
  idleTimeout?: number;
  checkTimeout?: number;
  delay?: number;
  check?: string[];
  checks?: boolean;
  hooks?: boolean;
  settings?: string;
}

export const ENV_FLAG = [
  "--env <name[=value]>",
  "a variable for the run; without a value, a secret from this shell",
  repeated,
] as const;
export const SETUP_FLAG = ["--setup <shell>", "a command that prepares a workspace, such as npm ci", filled] as const;
export const SETTINGS_FLAG = ["--settings <file>", "a JSON file of settings, which flags override"] as const;

const count = wholeNumber(1, 1_000_000);

/** What can be set at the start, and changed on a resume. */
export function addAdjustableFlags(command: Command): Command {
  return addProfileFlags(command)
    .optionsGroup("Agent:")
    .addOption(new Option("--agent <name>", "the agent, such as claude").conflicts("agentCommand"))
    .option("--agent-command <shell>", "any command as the agent, with the prompt on stdin", filled)
    .option("--model <model>", "the agent's model", filled)
    .option(...ENV_FLAG)
    .option("--parallel <n>", "stories at a time", wholeNumber(1, 256))
    .option("--worker-label <labels>", "use only workers that have these labels", commaSeparated)
    .addOption(new Option("--red-base <policy>", "when the checks fail before any work").choices(["ask", "repair"]))
    .addOption(
      new Option("--approval <when>", "when a story waits for a person").choices([
        "never",
        "landing",
        "planning",
        "iteration",
      ]),
    )
    .optionsGroup("Limits:")
    .option("--max-iterations <n>", "iterations for the whole run", count)
    .option("--max-story-iterations <n>", "iterations for one story", count)
    .option("--max-failures <n>", "times running that a story may fail in the same way", count)
    .option("--max-questions <n>", "questions that the agent may ask for one story", wholeNumber(0, 100))
    .option("--max-cost <usd>", "money for the whole run", dollars)
    .option("--max-runtime <time>", "working time for the whole run, such as 2h", timeLimit)
    .option("--iteration-timeout <time>", "time for one iteration", timeLimit)
    .option("--idle-timeout <time>", "silence outside a tool call", timeLimit)
    .option("--delay <time>", "pause between iterations", duration);
}

export function addProofFlags(command: Command): Command {
  return command
    .optionsGroup("Proof:")
    .option("--check <shell>", "a command that must exit 0 before a story lands", repeated)
    .addOption(new Option("--no-checks", "run no checks, so that stories are unverified").conflicts("check"))
    .option("--check-timeout <time>", "time for one check, and for the set-up", timeLimit)
    .option(...SETUP_FLAG)
    .option("--review", "have a fresh agent judge each criterion")
    .addOption(new Option("--review-agent <name>", "the reviewing agent").conflicts("reviewAgentCommand"))
    .option("--review-agent-command <shell>", "any command as the reviewing agent", filled)
    .option("--review-model <model>", "the reviewing agent's model", filled)
    .addOption(new Option("--on-failure <policy>", "after a failed attempt").choices(["retry", "skip", "stop"]))
    .addOption(
      new Option("--network <policy>", "what the sandbox may reach, through its HTTP proxy").choices([
        "restricted",
        "none",
        "open",
      ]),
    )
    .option("--allow-host <host>", "a further host for the sandbox, such as example.com or localhost:8080", repeated)
    .option("--forward <name=host:port>", "an outside service, at the same port of the sandbox's localhost", repeated)
    .option("--no-hooks", "run none of the project's hooks")
    .option("--no-sandbox", "run agents and checks unconfined")
    .option(...SETTINGS_FLAG);
}
