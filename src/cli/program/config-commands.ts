import { type Command, Option } from "commander";
import { lazy, lazyNamed } from "./lazy";
import { JSON_FLAG } from "./run-flags";

const STORED = ["project", "person", "server"];

export function addConfigCommands(program: Command): void {
  program.commandsGroup("This project:");
  program
    .command("init")
    .description("write a project file, with a starter PRD and prompt")
    .option("--force", "write the project file and the prompt anew")
    .action(lazy(() => import("../commands/init")));
  program
    .command("import")
    .description("take over the settings, prompts, PRDs and tasks of another Ralph tool")
    .addOption(
      new Option("--scope <scope>", "only the repository's files, or only your own").choices(["project", "person"]),
    )
    .option("--dry-run", "only show what would be used")
    .option("--yes", "do not ask")
    .option(...JSON_FLAG)
    .action(lazy(() => import("../commands/import")));
  const load = () => import("../commands/config");
  const whose = () => new Option("--scope <scope>", "whose setting").choices(STORED).default("project");
  const config = program.command("config").description("see and change settings");
  config
    .command("show")
    .description("print each setting that applies here, and where it comes from")
    .addOption(new Option("--scope <scope>", "only what this one sets").choices(["environment", ...STORED]))
    .option(...JSON_FLAG)
    .action(lazyNamed(load, "showConfig"));
  config
    .command("path")
    .description("print where settings are kept, the strongest first")
    .option(...JSON_FLAG)
    .action(lazyNamed(load, "showPlaces"));
  config
    .command("set")
    .description("change a setting")
    .argument("<name>")
    .argument("<value>")
    .addOption(whose())
    .action(lazyNamed(load, "setConfig"));
  config
    .command("unset")
    .description("let a setting be inherited again")
    .argument("<name>")
    .addOption(whose())
    .action(lazyNamed(load, "unsetConfig"));
  config
    .command("accept")
    .description("review the changes to ralph-fleet.yaml, and let them apply")
    .option("--yes", "do not ask")
    .action(lazyNamed(load, "acceptConfig"));
}
