import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const IDENTITY = { name: "Ralph Fleet", email: "ralph-fleet@localhost" };

/** Nothing of the machine's own git settings applies to the worker's commands. */
export function gitEnvironment(searchPath: string | undefined): Record<string, string> {
  return {
    PATH: searchPath ?? "/usr/bin:/bin",
    LC_ALL: "C",
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_GLOBAL: "/dev/null",
    GIT_ATTR_NOSYSTEM: "1",
    GIT_NO_REPLACE_OBJECTS: "1",
    GIT_LITERAL_PATHSPECS: "1",
  };
}

/** Writes what `git init` would, without a process. `files` maps paths in the folder to their text. */
export function writeGitFolder(folder: string, files: Record<string, string>): void {
  for (const part of ["objects", "refs"]) mkdirSync(join(folder, part), { recursive: true });
  for (const [name, text] of Object.entries({ HEAD: "ref: refs/heads/none\n", ...files })) {
    if (name.includes("/")) mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

/** An empty `shallow` file would still make the repository a shallow one. */
export function writeShallow(folder: string, boundary: string[]): void {
  if (boundary.length > 0) writeFileSync(join(folder, "shallow"), `${boundary.join("\n")}\n`);
  else rmSync(join(folder, "shallow"), { force: true });
}

/** What running the tests leaves behind. Many people ignore it in their own git settings, which do not come along. */
const TOOL_CACHES = "__pycache__/\n.nyc_output/\n.eslintcache\n.coverage\n";

/** An ignore file for tools' caches, and exactly these paths. */
export function excludeFile(paths: string[]): string {
  return TOOL_CACHES + paths.map((path) => `/${path.replace(/[\\*?[ ]/g, "\\$&").replace(/[\r\n]/g, "?")}\n`).join("");
}
