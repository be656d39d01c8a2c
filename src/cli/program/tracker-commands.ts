import type { Command } from "commander";
import { lazy } from "./lazy";
import { JSON_FLAG, PROJECT_FLAG } from "./run-flags";
import { filled } from "./values";

export function addTrackerCommands(program: Command): void {
  const tracker = program.command("tracker").description("take stories from Beads, or from a forge's issues");
  tracker
    .command("list", { isDefault: true })
    .description("show the trackers that this project can use, and its open epics")
    .option(...PROJECT_FLAG)
    .option(...JSON_FLAG)
    .action(lazy(() => import("../commands/tracker/list")));
  tracker
    .command("refresh")
    .description("add the stories that are new in a run's tracker or PRD file")
    .argument("<run>")
    .option(...JSON_FLAG)
    .action(lazy(() => import("../commands/tracker/refresh")));
  tracker
    .command("start-label")
    .description("set the label that starts a run of an issue; without one, look for labelled issues now")
    .argument("[label]", "a label of the project's forge", filled)
    .option("--off", "let no label start runs")
    .option(...PROJECT_FLAG)
    .option(...JSON_FLAG)
    .action(lazy(() => import("../commands/tracker/start-label")));
}
