import { existsSync } from "node:fs";
import { join } from "node:path";

/** Of the tools that have settings or tasks to take over. The others' files work as they are. */
const SIGNS = [
  "ralph.yaml",
  ".ralph/ralph.yaml",
  ".ralph/config.toml",
  ".ralph/prompt.md",
  ".ralph/tasks",
  ".ralph-tui",
];

/** Cheap enough for every run, as a survey is not. */
export const hasFilesOfOtherTools = (root: string) => SIGNS.some((path) => existsSync(join(root, path)));
