import { basename, isAbsolute, relative } from "node:path";
import { isProgram, isWithin, realPath } from "../files";
import type { Machine } from "../machine";
import { interpreterOf, programInstallation } from "./installation";
import { isScript, loadedScripts } from "./loaded-scripts";

const WORD = /(?:[^\s'";&|()<>]|'[^']*'|"[^"]*")+|[;&|(\n<>]/g;
const SEPARATOR = /^[;&|(\n]$/;
const INTERPRETER = /^(sh|bash|dash|zsh|node|bun|deno|tsx|ruby|perl|php|python[\d.]*)$/;
/** Words after which the program is still to come. */
const PREAMBLE = /^(exec|env|time|nice|nohup|timeout|run|if|then|else|do|!|\{|-.*|\w+=.*|[\d.]+[smh]?)$/s;

/**
 * The files that a shell command runs by their absolute path: as its program, or as an interpreter's script.
 * A file that it merely reads or writes is never among them, nor is anything hidden in the user's home.
 */
export function namedPrograms(command: string, machine: Machine): string[] {
  const shown: string[] = [];
  let expected: "program" | "script" | null = "program";
  for (const [written] of command.matchAll(WORD)) {
    const word = written.replace(/'([^']*)'|"([^"]*)"/g, "$1$2");
    if (SEPARATOR.test(written)) expected = "program";
    else if (expected && !PREAMBLE.test(word)) {
      if (isAbsolute(word) && isRunnable(word, expected) && !isHidden(word, machine)) {
        const interpreter = INTERPRETER.test(basename(word)) ? word : interpreterOf(word);
        shown.push(word, ...(interpreter ? programInstallation(interpreter) : []));
        if (isScript(word)) shown.push(...loadedScripts(word));
      }
      expected = INTERPRETER.test(basename(word)) ? "script" : null;
    }
  }
  return shown;
}

function isRunnable(path: string, role: "program" | "script"): boolean {
  return isProgram(path) || (role === "script" && isScript(path));
}

function isHidden(path: string, { userHome }: Machine): boolean {
  const real = realPath(path) ?? path;
  return isWithin(real, userHome) && /(^|\/)\./.test(relative(userHome, real));
}
