import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { EXIT } from "../../exit";
import { badInput } from "../../failures";
import { stdout } from "../../output/terminal";
import { bundledSkills, inspectCopy } from "../../skills/bundled";
import { agentNames, findPlaces, type SkillFlags } from "../../skills/places";

export default async function installSkills(names: string[], flags: SkillFlags) {
  const all = bundledSkills();
  const known = all.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw badInput(`There is no skill "${unknown}". There are ${known.join(", ")}.`);
  const folders = new Set((await findPlaces(flags)).map(({ folder }) => folder));
  if (folders.size === 0) throw badInput(`No agent has been used here yet. Name one with --agent: ${agentNames()}.`);

  const copies = all
    .filter(({ name }) => names.length === 0 || names.includes(name))
    .flatMap((skill) => [...folders].map((folder) => ({ text: skill.text, ...inspectCopy(skill, folder) })));
  const edited = copies.filter(({ state }) => state === "differs").map(({ path }) => path);
  if (edited.length > 0 && !flags.force) {
    throw badInput(
      `Nothing was installed, because these differ from ours. --force replaces them.\n${edited.join("\n")}`,
    );
  }
  for (const { path, text, state } of copies) {
    if (state !== "installed") {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
    }
    stdout.line(state === "installed" ? ["dim", "up to date "] : ["green", "installed  "], path);
  }
  return EXIT.ok;
}
