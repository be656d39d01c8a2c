import type { Command } from "commander";
import { lazy } from "./lazy";
import { JSON_FLAG } from "./run-flags";
import { commaSeparated } from "./values";

export function addSkillCommands(program: Command): void {
  const skills = program.command("skills").description("our skills for writing PRDs inside your own agent");
  const command = (name: string, description: string) =>
    skills
      .command(name)
      .description(description)
      .option("--agent <names>", "such as claude,codex; else every agent used on this machine", commaSeparated)
      .option("--local", "in this repository, in place of your home folder");
  command("list", "show the skills, and where they are installed")
    .option(...JSON_FLAG)
    .action(lazy(() => import("../commands/skills-list")));
  command("install", "copy the skills to where an agent finds them")
    .argument("[skills...]", "their names; else all")
    .option("--force", "replace a copy that differs")
    .action(lazy(() => import("../commands/skills-install")));
}
