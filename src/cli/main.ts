import { Command } from "commander";

const program = new Command("ralph-fleet");
program
  .command("serve")
  .option("--port <n>", "the port to listen on", Number)
  .option("--host <address>", "the address to listen on")
  .option("--slots <n>", "jobs at a time on this machine; 0 starts no worker", Number)
  .option("--background", "leave after a minute without clients or active runs")
  .action(async (options) => (await import("./commands/serve")).serveCommand(options));
program
  .command("worker")
  .requiredOption("--url <url>", "the server's address")
  .option("--token <token>", "a worker token", process.env.RALPH_FLEET_WORKER_TOKEN)
  .option("--slots <n>", "jobs at a time", Number)
  .action(async (options) => (await import("./commands/worker")).workerCommand(options));
await program.parseAsync();
