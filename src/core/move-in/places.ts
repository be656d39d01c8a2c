import { PROJECT_FILE } from "../config/project-file-name";
import { USUAL_PRD_PATHS } from "../prd/locations";

/** As globs from the repository's root. */
export const PRD_PLACES = [...USUAL_PRD_PATHS, "{*,*/*}/prd.json"];

/** Where the other tools keep their files in a repository. */
export const REPOSITORY_PLACES = [
  PROJECT_FILE,
  "{,.ralph/}ralph.{yaml,yml}",
  ".ralph/{config.toml,prompt.md}",
  ".ralph/tasks/*/{state,.ralph-state}.json",
  ".ralph-tui/{config.toml,progress.md,templates/*.hbs}",
  "PROMPT-*.md",
  "{,*/,*/*/}ralph.sh",
  ...PRD_PLACES,
];

/** Where they keep a person's own, each under the tool's folder. */
export const PERSONAL_PLACES = {
  ralph: ["config.toml", "workflows/*.{yml,yaml}"],
  "ralph-tui": ["config.toml", "templates/*.hbs"],
};
