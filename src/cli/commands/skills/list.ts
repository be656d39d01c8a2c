import { EXIT } from "../../exit";
import { table } from "../../output/table";
import { type Part, stdout } from "../../output/terminal";
import { bundledSkills, inspectCopy } from "../../skills/bundled";
import { findPlaces, type SkillFlags } from "../../skills/places";

export default async function listSkills(flags: SkillFlags) {
  const places = await findPlaces(flags);
  const skills = bundledSkills().map((skill) => ({
    name: skill.name,
    description: skill.description,
    agents: places.map(({ agent, folder }) => ({ agent, ...inspectCopy(skill, folder) })),
  }));
  if (flags.json) {
    stdout.json({ skills });
    return EXIT.ok;
  }
  for (const { name, description, agents } of skills) {
    const rows = agents.map(({ agent, state, path }): Part[] => [agent, state, ["dim", path]]);
    stdout.lines([[["bold", name]], [`  ${description}`], ...table(rows, "  "), []]);
  }
  return EXIT.ok;
}
