import { UserError } from "../errors";

export function findProjectNamed<Project extends { id: string; name: string }>(
  projects: Project[],
  name: string,
): Project {
  const [project, other] = projects.filter((each) => each.id === name || each.name === name);
  if (!project) throw new UserError("not_found", `There is no project "${name}".`);
  if (other)
    throw new UserError(
      "bad_input",
      `Several projects are called "${name}". Give the id of one, such as ${project.id}.`,
    );
  return project;
}
