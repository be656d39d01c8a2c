import { Argument, type Command, Option } from "commander";
import { CHANNEL_KINDS } from "@/core/notify/channels";
import { TOPICS } from "@/core/notify/news";
import { lazyNamed } from "./lazy";
import { JSON_FLAG, PROJECT_FLAG } from "./run-flags";
import { filled, repeated, wholeNumber } from "./values";

export function addTellingCommands(program: Command): void {
  addTriggerCommands(program.command("trigger").description("start runs on a schedule, or by signed webhook"));
  addNotifyCommands(program.command("notify").description("choose where you are told of runs"));

  const load = () => import("../commands/delivery");
  const delivery = program.command("delivery").description("see what went to other services, and what is waiting");
  const mine = ["--mine", "your own notifications, instead of the project's"] as const;
  delivery
    .command("list", { isDefault: true })
    .description("show the delivery log")
    .option(...mine)
    .option(...PROJECT_FLAG)
    .option(...JSON_FLAG)
    .action(lazyNamed(load, "list"));
  delivery
    .command("retry <id>")
    .description("try one that waits, or has failed, now")
    .option(...mine)
    .option(...PROJECT_FLAG)
    .action(lazyNamed(load, "retry"));
}

function addTriggerCommands(trigger: Command): void {
  const load = () => import("../commands/trigger");
  trigger
    .command("list", { isDefault: true })
    .description("list the project's triggers")
    .option(...PROJECT_FLAG)
    .option(...JSON_FLAG)
    .action(lazyNamed(load, "list"));
  trigger
    .command("add <name>")
    .description("add a schedule with --cron, or else a webhook")
    .option("--cron <expression>", 'such as "0 2 * * 1-5"', filled)
    .option("--time-zone <zone>", "such as Europe/Berlin; else this machine's", filled)
    .option("--prd <path>", "a PRD in the repository, read anew each time", repeated)
    .option("--label <label>", "the forge's open issues with this label", repeated)
    .option("--workflow <name>", "a workflow's id", filled)
    .option("--request <text>", "what the workflow is asked to do", filled)
    .option("--max-iterations <n>", "the limit for each run", wholeNumber(1, 100_000))
    .option(...PROJECT_FLAG)
    .action(lazyNamed(load, "add"));
  for (const [name, description] of [
    ["fire", "start its run now"],
    ["pause", "let it start nothing"],
    ["resume", "end its pause"],
    ["remove", "delete it"],
  ] as const) {
    trigger
      .command(`${name} <name>`)
      .description(description)
      .option(...PROJECT_FLAG)
      .action(lazyNamed(load, name));
  }
}

function addNotifyCommands(notify: Command): void {
  const load = () => import("../commands/notify");
  notify
    .command("list", { isDefault: true })
    .description("list your channels")
    .option(...JSON_FLAG)
    .action(lazyNamed(load, "list"));
  notify
    .command("add")
    .description("add a channel")
    .addArgument(new Argument("<kind>").choices(CHANNEL_KINDS))
    .argument("<address>", "a webhook's, topic's or mailbox's address; - reads it from stdin")
    .option("--name <name>", "what to call it", filled)
    .option("--project <name>", "only this project; repeat it for each", repeated)
    .addOption(new Option("--on <topics...>", "only these").choices(TOPICS))
    .option("--token-stdin", "read ntfy's access token from stdin")
    .action(lazyNamed(load, "add"));
  notify.command("test <name>").description("send a test message").action(lazyNamed(load, "test"));
  notify.command("remove <name>").description("delete a channel").action(lazyNamed(load, "remove"));
}
