import type { Command } from "commander";
import { lazy } from "./lazy";
import { addResumeFlags, addRunFlags, JSON_FLAG } from "./run-flags";
import { wholeNumber } from "./values";

export function runCommand(program: Command, name: string, description: string): Command {
  return program.command(name).description(description).argument("<run>", "a run's id or name");
}

function viewCommand(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .argument("[run]", "a run's id or name; else the latest run of this repository");
}

export function addRunCommands(program: Command): void {
  program.commandsGroup("Runs:");
  addRunFlags(program.command("run").description("run a PRD or another workflow on this repository, and follow it"))
    .argument("[request]", "for a workflow that takes one")
    .action(lazy(() => import("../commands/run")));
  addResumeFlags(runCommand(program, "resume", "resume a run if needed, and follow it")).action(
    lazy(() => import("../commands/resume")),
  );
  runCommand(program, "pause", "start no more iterations until the run is resumed")
    .option(...JSON_FLAG)
    .action(lazy(() => import("../commands/pause")));
  runCommand(program, "stop", "stop a run after its current iterations")
    .option("--force", "stop at once")
    .option(...JSON_FLAG)
    .action(lazy(() => import("../commands/stop")));
  runCommand(program, "allow", "let the sandbox reach a host, for a run and its project")
    .argument("<host>", "such as example.com:443")
    .option(...JSON_FLAG)
    .action(lazy(() => import("../commands/allow")));
  runCommand(program, "steer", "send the agents a note; without one, list the notes")
    .argument("[note...]", "what the agents should know")
    .option("--story <id>", "for this story only")
    .option("--now", "interrupt the agents, keeping their work so far")
    .option("--withdraw <n>", "take a note out of later prompts", wholeNumber(1, 1_000_000))
    .option(...JSON_FLAG)
    .action(lazy(() => import("../commands/steer")));
  addResumeFlags(
    runCommand(program, "restart", "do an iteration and all after it again, as a new run")
      .argument("<iteration>", "its number in the run, as `logs` shows it", wholeNumber(1, 1_000_000))
      .option("--note <text>", "for the agent's prompt"),
  ).action(lazy(() => import("../commands/restart")));
  runCommand(program, "follow-up", "add a story to a run, which reopens it")
    .argument("<text>", "what to do")
    .option("--story <id>", "the story that it is about")
    .option(...JSON_FLAG)
    .action(lazy(() => import("../commands/follow-up")));
  program
    .command("list")
    .description("list runs, newest first")
    .option("--limit <n>", "how many", wholeNumber(1, 1_000_000), 100)
    .option(...JSON_FLAG)
    .action(lazy(() => import("../commands/list")));
  viewCommand(program, "status", "show a run and its stories")
    .option(...JSON_FLAG)
    .action(lazy(() => import("../commands/status")));
  viewCommand(program, "logs", "show the output of agents and checks")
    .option("--raw", "the agents' output, byte for byte but for secrets")
    .option("-f, --follow", "go on until the run rests")
    .option("--story <id>", "of this story only")
    .action(lazy(() => import("../commands/logs")));
  viewCommand(program, "diff", "show what a run has landed")
    .option("--story <id>", "that story's commit, or its work that has not landed")
    .action(lazy(() => import("../commands/diff")));
  viewCommand(program, "fetch", "bring a run's branch into this repository").action(
    lazy(() => import("../commands/fetch")),
  );
}
