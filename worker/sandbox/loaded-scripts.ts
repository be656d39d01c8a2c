import { readFileSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { ifPresent, isFile, isWithin, realPath } from "../files";
import { interpreterOf } from "./installation";

const SCRIPT = /\.(sh|bash|[cm]?[jt]s|py|rb|pl|php)$/;
/** What an import may leave out. */
const ENDINGS = ["", ".js", ".ts", ".py", ".rb", "/index.js", "/__init__.py"];
/** A larger file is a bundle or a binary, and loads nothing. */
const MAX_SCRIPT_BYTES = 256 * 1024;

export function isScript(path: string): boolean {
  return isFile(path) && (SCRIPT.test(path) || interpreterOf(path) !== null);
}

/**
 * The scripts in a script's folder, or below it, that it names, as in `import "./lib.js"`, `import tools.git` or
 * `. "$(dirname "$0")/lib.sh"`; and those that they name. Never a data file or a hidden one, which may hold keys.
 */
export function loadedScripts(script: string): string[] {
  const folder = dirname(script);
  const realFolder = realPath(folder) ?? folder;
  const isOpen = (real: string) => isWithin(real, realFolder) && !/(^|\/)\./.test(relative(realFolder, real));
  const found = new Set([script]);
  const seen = new Set([realPath(script)]);
  for (const file of found) {
    for (const path of namesIn(file).flatMap((name) => ENDINGS.map((ending) => join(dirname(file), name + ending)))) {
      const real = statsOf(path) && realPath(path);
      if (!real || seen.has(real) || !isWithin(path, folder) || !isOpen(real) || !isScript(real)) continue;
      seen.add(real);
      found.add(path);
    }
  }
  return [...found].slice(1);
}

function statsOf(path: string) {
  return ifPresent(() => statSync(path, { throwIfNoEntry: false }));
}

function namesIn(script: string): string[] {
  const isSmall = (statsOf(script)?.size ?? 0) <= MAX_SCRIPT_BYTES;
  const text = (isSmall && ifPresent(() => readFileSync(script, "utf8"))) || "";
  const words = text.replace(/\$\w+/g, " ").match(/[\w./-]+/g) ?? [];
  const modules = script.endsWith(".py") ? words.map((word) => word.replaceAll(".", "/")) : [];
  return [...new Set([...words, ...modules])];
}
