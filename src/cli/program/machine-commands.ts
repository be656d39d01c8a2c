import { type Command, Option } from "commander";
import { lazy } from "./lazy";
import { JSON_FLAG } from "./run-flags";
import { filled, wholeNumber } from "./values";

export function addMachineCommands(program: Command): void {
  program.commandsGroup("This machine:");
  program
    .command("serve")
    .description("run the server, with a worker")
    .option("--port <n>", "the port to listen on", wholeNumber(0, 65_535))
    .option("--host <address>", "the address to listen on; else loopback", filled)
    .option("--slots <n>", "jobs at a time on this machine; 0 starts no worker", wholeNumber(0, 256))
    .addOption(new Option("--background").hideHelp())
    .action(async (flags) => (await import("../commands/serve")).default(flags));
  program
    .command("worker")
    .description("take jobs from a server")
    .requiredOption("--url <url>", "the server's address")
    .option("--token <token>", "a worker token; else RALPH_FLEET_WORKER_TOKEN, which other users cannot see")
    .option("--slots <n>", "jobs at a time", wholeNumber(1, 256))
    .action(async (flags) => (await import("../commands/worker")).default(flags));
  program
    .command("doctor")
    .description("check git, the sandbox, the database, the queue and the agents")
    .option(...JSON_FLAG)
    .action(lazy(() => import("../commands/doctor")));
  program
    .command("agent")
    .description("manage this machine's agents")
    .command("share-login")
    .description("let runs use the login that an agent has on this machine")
    .argument("<name>", "the agent, such as claude")
    .option("--revoke", "take that back")
    .action(lazy(() => import("../commands/share-login")));
  program
    .command("prd")
    .description("work with PRD files")
    .command("convert")
    .description("print a PRD in the common JSON form, or as Markdown")
    .argument("<file>")
    .addOption(new Option("--to <format>").choices(["json", "markdown"]).makeOptionMandatory())
    .action(lazy(() => import("../commands/prd-convert")));
}
