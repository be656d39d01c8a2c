import type { Command } from "commander";
import { type ExitCode, exit } from "../exit";
import { lazy } from "./lazy";
import { JSON_FLAG } from "./run-flags";
import { commaSeparated, duration, filled, repeated, wholeNumber } from "./values";

const CONTROLS = [
  ["drain", "let a worker finish its jobs, and give it no more"],
  ["pause", "take a worker's jobs back now, and give it no more"],
  ["resume", "give a drained or paused worker jobs again"],
  ["remove", "end a worker and keep it out"],
] as const;

const tokens = () => import("../commands/worker/token");
const services = () => import("../commands/service");
const thenExit = async (result: Promise<ExitCode>) => void (await exit(await result));

export function addServeFlags(command: Command): Command {
  return command
    .option("--port <n>", "the port to listen on", wholeNumber(0, 65_535))
    .option("--host <address>", "the address to listen on; else loopback", filled)
    .option("--slots <n>", "jobs at a time on this machine; 0 starts no worker", wholeNumber(0, 256));
}

function addWorkerFlags(command: Command): Command {
  return command
    .option("--url <url>", "the server's address")
    .option("--token <token>", "a worker token; else RALPH_FLEET_WORKER_TOKEN, which other users cannot see")
    .option("--slots <n>", "jobs at a time", wholeNumber(1, 256))
    .option("--name <name>", "its name in the fleet; else the host name", filled)
    .option("--label <labels>", "what it offers to projects that ask for it, such as gpu", commaSeparated);
}

function addTokenCommands(token: Command): void {
  token
    .command("create")
    .description("make a token, and print the command that joins with it")
    .argument("<name>")
    .option("--project <project>", "limit its workers to this project, by name or id", repeated)
    .option(...JSON_FLAG)
    .action(async (name, flags) => thenExit((await tokens()).create(name, flags)));
  token
    .command("list")
    .description("list the tokens")
    .option(...JSON_FLAG)
    .action(async (flags) => thenExit((await tokens()).list(flags)));
  token
    .command("limit")
    .description("limit a token's workers to these projects; with none, lift the limit")
    .argument("<token>")
    .argument("[projects...]")
    .action(async (name, projects) => thenExit((await tokens()).limit(name, projects)));
  token
    .command("rotate")
    .description("give a token a new secret")
    .argument("<token>")
    .option("--grace <time>", "how long the old secret still works; else 24h", duration)
    .option(...JSON_FLAG)
    .action(async (name, flags) => thenExit((await tokens()).rotate(name, flags)));
  token
    .command("revoke")
    .description("shut a token's workers out, and end their jobs")
    .argument("<token>")
    .action(async (name) => thenExit((await tokens()).revoke(name)));
}

export function addFleetCommands(program: Command): void {
  const worker = addWorkerFlags(program.command("worker"))
    .description("take jobs from a server, or manage its workers")
    .action(async (flags) => (await import("../commands/worker/start")).default(flags));
  worker
    .command("list")
    .description("list the server's workers and their jobs")
    .option(...JSON_FLAG)
    .action(lazy(() => import("../commands/worker/list")));
  for (const [action, description] of CONTROLS) {
    worker
      .command(action)
      .description(description)
      .argument("<worker>", "its name or id")
      .action(async (name) => thenExit((await import("../commands/worker/control")).controlWorker(action, name)));
  }
  addTokenCommands(worker.command("token").description("manage the tokens with which workers join"));

  const install = program
    .command("service")
    .description("run a server or a worker whenever this machine is on")
    .command("install")
    .description("write its systemd or launchd unit");
  addServeFlags(install.command("server").description("as `serve` with these options")).action(async (flags) =>
    thenExit((await services()).installServer(flags)),
  );
  addWorkerFlags(install.command("worker").description("as `worker` with these options")).action(async (flags) =>
    thenExit((await services()).installWorker(flags)),
  );
}
