import { type Command, InvalidArgumentError, Option } from "commander";
import { parseDuration } from "@/core/format";
import { lazy, lazyNamed } from "./lazy";
import { JSON_FLAG } from "./run-flags";
import { filled, wholeNumber } from "./values";

const PROJECT_FLAG = ["--project <name>", "a project's name or id; else this repository's", filled] as const;
const DATE = /^(\d{4})-(\d\d)-(\d\d)(T.*)?$/;

function moment(text: string): string {
  const ago = parseDuration(text);
  const [, year, month, day] = DATE.exec(text) ?? [];
  // JavaScript would read February 30 as a day in March.
  const isDate = new Date(Date.UTC(Number(year), Number(month) - 1, Number(day))).getUTCDate() === Number(day);
  const date = new Date(ago === null ? text : Date.now() - ago);
  if ((ago !== null || isDate) && !Number.isNaN(date.getTime())) return date.toISOString();
  throw new InvalidArgumentError("Use a time ago such as 7d, a date such as 2026-01-31, or an ISO 8601 time.");
}

function addProjectCommand(program: Command): void {
  const load = () => import("../commands/project");
  const project = program.command("project").description("list, rename, move, archive and delete projects");
  const about = (name: string, description: string) =>
    project
      .command(name)
      .description(description)
      .option(...PROJECT_FLAG);
  project
    .command("list")
    .description("list the projects")
    .option(...JSON_FLAG)
    .action(lazyNamed(load, "listProjects"));
  about("rename", "give a project another name").argument("<name>").action(lazyNamed(load, "renameProject"));
  about("move", "give a project another repository: a git address, or an absolute path on the server")
    .argument("<source>")
    .action(lazyNamed(load, "moveProject"));
  about("archive", "keep a project's history, and start nothing in it").action(lazyNamed(load, "archiveProject"));
  about("unarchive", "let an archived project run again").action(lazyNamed(load, "unarchiveProject"));
  about("delete", "delete a project with its runs and its hub")
    .option("--yes", "do not ask")
    .action(lazyNamed(load, "deleteProject"));
}

export function addDataCommands(program: Command): void {
  program.commandsGroup("History and data:");
  program
    .command("audit")
    .description("print who did what, newest first")
    .option("--project <name>", "only this project's entries", filled)
    .option("--run <run>", "only this run's", filled)
    .option("--action <action>", "an action such as run.started, or its first word", filled)
    .option("--actor <who>", "part of a name, or user, owner, worker, system or stranger", filled)
    .option("--search <words>", "entries that hold all of these words", filled)
    .option("--since <time>", "from a date, or a time ago such as 7d", moment)
    .option("--until <time>", "before a date, or a time ago", moment)
    .option("--limit <n>", "how many; else 50, or with --json all", wholeNumber(1, 1_000_000_000))
    .option(...JSON_FLAG)
    .addOption(
      new Option("--export <format>", "print all that match").choices(["jsonl", "csv"]).conflicts(["json", "limit"]),
    )
    .action(lazy(() => import("../commands/audit")));
  program
    .command("backup")
    .description("save the database, the hubs and the secrets key in one file, while the server runs")
    .argument("[file]", "a file, or a folder to put it in", filled, ".")
    .option("--force", "replace the file if it exists")
    .option(...JSON_FLAG)
    .action(lazy(() => import("../commands/backup")));
  program
    .command("restore")
    .description("put a backup into this machine's data folder and database")
    .argument("<file>")
    .option("--force", "back up the data that is there, and replace it")
    .action(lazy(() => import("../commands/restore")));
  addProjectCommand(program);
}
