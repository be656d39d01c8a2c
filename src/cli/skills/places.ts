import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { badInput } from "../failures";
import { openRepository } from "../git/repository";

export interface SkillFlags {
  agent?: string[];
  local?: boolean;
  force?: boolean;
  json?: boolean;
}

const SHARED = ".agents/skills";

/** Each agent's own folder, which has `skills` in it, and where in a repository it looks. */
function agentFolders(): Record<string, { own: string; local: string }> {
  const { CLAUDE_CONFIG_DIR, CODEX_HOME, XDG_CONFIG_HOME } = process.env;
  const home = (path: string) => join(homedir(), path);
  return {
    claude: { own: CLAUDE_CONFIG_DIR || home(".claude"), local: ".claude/skills" },
    codex: { own: CODEX_HOME || home(".codex"), local: SHARED },
    opencode: { own: join(XDG_CONFIG_HOME || home(".config"), "opencode"), local: SHARED },
    gemini: { own: home(".gemini"), local: SHARED },
    copilot: { own: home(".copilot"), local: SHARED },
    cursor: { own: home(".cursor"), local: SHARED },
    droid: { own: home(".factory"), local: SHARED },

    kiro: { own: home(".kiro"), local: ".kiro/skills" },
    pi: { own: home(".pi/agent"), local: SHARED },
  };
}

export const agentNames = () => Object.keys(agentFolders()).join(", ");

/** Where skills go for the named agents, or else for each that has been used on this machine. */
export async function findPlaces({ agent, local }: SkillFlags): Promise<{ agent: string; folder: string }[]> {
  const all = agentFolders();
  const named = agent?.map((name) => name.toLowerCase());
  const unknown = named?.find((name) => !Object.hasOwn(all, name));
  if (unknown) throw badInput(`There is no place for skills of "${unknown}". Use one of ${agentNames()}.`);
  const root = local ? (await openRepository()).root : null;
  return Object.entries(all)
    .filter(([name, { own }]) => named?.includes(name) ?? existsSync(own))
    .map(([name, { own, local }]) => ({ agent: name, folder: root ? join(root, local) : join(own, "skills") }));
}
