import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { unixLines } from "@/core/text";
import { readSkill, SKILL_FILE } from "@/core/writing/skill";
import { packageRoot } from "@/node/package";

export interface Skill {
  name: string;
  description: string;
  text: string;
}

export function bundledSkills(): Skill[] {
  const folder = join(packageRoot, "skills");
  return readdirSync(folder).map((name) => {
    const text = readFileSync(join(folder, name, SKILL_FILE), "utf8");
    const { description }: Skill = parse(readSkill(name, text).header);
    return { name, description, text };
  });
}

/** "differs": the person has edited it, or it is from another release. */
export function inspectCopy({ name, text }: Skill, folder: string) {
  const path = join(folder, name, SKILL_FILE);
  if (!existsSync(path)) return { path, state: "not installed" } as const;
  const isSame = unixLines(readFileSync(path, "utf8")) === text;
  return { path, state: isSame ? "installed" : "differs" } as const;
}
