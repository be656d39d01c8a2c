import { type Command, Option } from "commander";
import { lazy } from "./lazy";
import { JSON_FLAG } from "./run-flags";
import { ENV_FLAG, type SettingFlags } from "./setting-flags";
import { commaSeparated, dollars, filled } from "./values";

export interface CreateFlags extends SettingFlags {
  output?: string;
  prdSkill?: string;
  force?: boolean;
}

export function addCreateCommand(prd: Command): void {
  prd
    .command("create")
    .description("write a PRD in a chat with an agent that reads this repository")
    .argument("[idea...]", "what you want to build; else you are asked")
    .addOption(new Option("--agent <name>", "the agent, such as claude").conflicts("agentCommand"))
    .option("--agent-command <shell>", "any command as the agent, with the prompt on stdin", filled)
    .option("--model <model>", "the agent's model", filled)
    .option(...ENV_FLAG)
    .option("--max-cost <usd>", "money for the whole chat", dollars)
    .option("-o, --output <path>", "a folder, or a .md or .json file; else tasks/", filled)
    .option("--force", "replace that file")
    .option("--prd-skill <folder>", "a folder with a SKILL.md, to follow in place of ours", filled)
    .action(lazy(() => import("../commands/prd/create")));
}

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
    .action(lazy(() => import("../commands/skills/list")));
  command("install", "copy the skills to where an agent finds them")
    .argument("[skills...]", "their names; else all")
    .option("--force", "replace a copy that differs")
    .action(lazy(() => import("../commands/skills/install")));
}
