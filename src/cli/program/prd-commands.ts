import type { Command } from "commander";
import { lazy } from "./lazy";
import { JSON_FLAG, PROJECT_FLAG } from "./run-flags";
import { addTrackerCommands } from "./tracker-commands";
import { commaSeparated, filled, repeated, wholeNumber } from "./values";

export interface StoryPlaceFlags {
  prd?: string;
  run?: string;
  json?: boolean;
}

export interface StoryFlags extends StoryPlaceFlags {
  title?: string;
  priority?: number;
  acceptance?: string[];
  description?: string;
  dependsOn?: string[];
  label?: string[];
  check?: string[];
  notes?: string;
}

export interface ProjectFlags {
  project?: string;
}

export interface TemplateFlags extends ProjectFlags {
  server?: boolean;
}

/** An empty value clears the list. */
const listOrNone = (text: string, earlier: string[] = []) => (text.trim() ? commaSeparated(text, earlier) : []);

function addStoryEditing(program: Command): void {
  const story = program.command("story").description("list and change the stories of a PRD file, or of a run");
  const command = (name: string, description: string) =>
    story
      .command(name)
      .description(description)
      .option("--prd <file>", "the PRD; without one, the usual places are searched", filled)
      .option("--run <run>", "that run's PRD on the server, in place of a file", filled)
      .option(...JSON_FLAG);
  const withFields = (name: string, description: string) =>
    command(name, description)
      .option("-t, --title <text>", "its title", filled)
      .option("-p, --priority <number>", "lower goes first", wholeNumber(0, 1_000_000))
      .option("-a, --acceptance <criterion>", "a criterion; repeat it for each", repeated)
      .option("-d, --description <text>", "what it is about")
      .option("--depends-on <ids>", "stories that must land first: US-1,US-2", listOrNone)
      .option("--label <labels>", "labels, with commas between", listOrNone)
      .option("--check <shell>", "a check of its own; repeat it for each", repeated)
      .option("--notes <text>", "notes for the agent");
  const withIds = (name: string, description: string) =>
    command(name, description).argument("<ids...>", "stories' ids");
  command("list", "show the stories in order, with hints").action(lazy(() => import("../commands/story/list")));
  withFields("add", "add a story, and make prd.json if there is no PRD")
    .option("--id <id>", "its id; else the next one", filled)
    .action(lazy(() => import("../commands/story/add")));
  withFields("edit", "replace the fields that you name")
    .argument("<id>", "a story's id")
    .action(lazy(() => import("../commands/story/edit")));
  const mark = lazy(() => import("../commands/story/mark"));
  withIds("done", "mark stories done").action((ids, flags) => mark("done", ids, flags));
  withIds("reset", "make stories open again").action((ids, flags) => mark("reset", ids, flags));
  withIds("delete", "remove stories, and the links to them").action((ids, flags) => mark("delete", ids, flags));
}

function addProgress(program: Command): void {
  const progress = program.command("progress").description("the learnings that go into this project's prompts");
  progress
    .command("show")
    .description("print them, oldest first")
    .option(...PROJECT_FLAG)
    .option(...JSON_FLAG)
    .action(lazy(() => import("../commands/progress/show")));
  progress
    .command("edit")
    .description("add, change and delete them in your editor")
    .option(...PROJECT_FLAG)
    .action(lazy(() => import("../commands/progress/edit")));
}

function addTemplate(program: Command): void {
  const template = program.command("template").description("the prompt that an agent gets for a story");
  const command = (name: string, description: string) =>
    template
      .command(name)
      .description(description)
      .option(...PROJECT_FLAG)
      .option("--server", "the server's template, which projects inherit");
  command("show", "print the template").action(lazy(() => import("../commands/template/show")));
  command("edit", "change the template in your editor")
    .option("--file <path>", "save this file's text instead", filled)
    .option("--reset", "go back to the inherited template")
    .action(lazy(() => import("../commands/template/edit")));
  command("render", "print the prompt for a story")
    .argument("[id]", "a story's id; else the next open one")
    .option("--prd <file>", "the PRD; without one, the usual places are searched", filled)
    .option("--file <path>", "try this template, and save nothing", filled)
    .action(lazy(() => import("../commands/template/render")));
}

export function addPrdCommands(program: Command): void {
  program.commandsGroup("Stories and prompts:");
  addStoryEditing(program);
  addTrackerCommands(program);
  addProgress(program);
  addTemplate(program);
}
