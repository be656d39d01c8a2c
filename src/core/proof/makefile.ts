/** In the order in which make looks for them. */
export const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];

const RULE = /^([^\t#:=][^:=]*):(?!:?=)/;
const ASSIGNMENT = /^(?:(?:export|override) +)?([\w.]+)\s*[:?+!]*=/;

const linesOf = (makefile: string | null) => makefile?.replace(/\\\r?\n\s*/g, " ").split(/\r?\n/) ?? [];
const targetsOn = (line: string) => RULE.exec(line)?.[1]?.trim().split(/\s+/) ?? [];

/** What a bare `make` builds. */
export function defaultGoal(makefile: string | null): string | null {
  const lines = linesOf(makefile);
  const named = lines.findLast((line) => ASSIGNMENT.exec(line)?.[1] === ".DEFAULT_GOAL");
  const first = lines.flatMap(targetsOn).find((target) => !/^\.|%/.test(target));
  return named?.split("=")[1]?.trim() ?? first ?? null;
}

/** A rule's first line and its recipe. */
export function makeRule(makefile: string | null, target: string): string | null {
  const lines = linesOf(makefile);
  const start = lines.findIndex((line) => targetsOn(line).includes(target));
  if (start < 0) return null;
  const end = lines.findIndex((line, index) => index > start && /^[^\t#]/.test(line));
  return lines
    .slice(start, end < 0 ? undefined : end)
    .filter((line) => line.trim() !== "" && !line.startsWith("#"))
    .join("\n");
}

/** A recipe as the shell gets it. Only a variable that starts a line is filled in: others mostly list files. */
export function recipeCommands(makefile: string | null, recipe: string[]): string {
  const assignments = linesOf(makefile).filter((line) => ASSIGNMENT.test(line));
  const fill = (reference: string, name: string) => {
    const line = assignments.findLast((own) => ASSIGNMENT.exec(own)?.[1] === name);
    return line?.replace(ASSIGNMENT, "").trim() ?? (name === "MAKE" ? "make" : reference);
  };
  return recipe.map((line) => line.replace(/^\t[@+-]*/, "").replace(/^\$[({](\w+)[)}]/, fill)).join("\n");
}
