import { posix } from "pathe";
import { parse } from "shell-quote";

/** What a command hands its work to. */
export type Target =
  | { kind: "file"; path: string }
  | { kind: "package-script"; path: string; name: string }
  | { kind: "make-target"; path: string; name: string };

const INTERPRETER = /^(sh|bash|zsh|dash|source|\.|node|tsx|ts-node|deno|bun|python[\d.]*|ruby|perl|php)$/;
const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun)$/;
const WRAPPER = /^(\w+=.*|env|exec|time|timeout|npx|cross-env|if|then|else|do|!|\{|\d+[smh]?)$/;
/** With these an interpreter runs no file, or only reads it. */
const RUNS_NO_FILE = /^(-c|-e|-m|-n|-p|--check|--eval|--print)$/;
const SHELL = /^(sh|bash|zsh|dash)$/;
const TAKES_A_VALUE = /^(-[eux]*o|-r|--require|--import|--loader|--filter|-F|-w|--workspace|-f)$/;
const CHANGES_FOLDER = /^(--prefix|--dir|--cwd|-C)$/;

function simpleCommands(shell: string): string[][] {
  const commands: string[][] = [];
  for (const line of shell.replaceAll("\\\n", " ").split("\n")) {
    commands.push([]);
    // shell-quote throws on a substitution that it does not know.
    for (const token of parse(line.replace(/\$\{[^}]*\}?/g, "_"))) {
      if (typeof token === "string") commands.at(-1)?.push(token);
      else commands.push([]);
    }
  }
  return commands.map((words) => words.slice(words.findIndex((word) => !WRAPPER.test(word))));
}

function readArguments(words: string[], start: string): { operands: string[]; folder: string } {
  const operands: string[] = [];
  let folder = start;
  for (const [index, word] of words.entries()) {
    const previous = words[index - 1] ?? "";
    if (CHANGES_FOLDER.test(previous)) folder = posix.join(start, word);
    else if (!word.startsWith("-") && !TAKES_A_VALUE.test(previous)) operands.push(word);
  }
  return { operands, folder };
}

/** Only what a command executes counts. A file that it merely names, such as one to lint, is the story's to change. */
export function targetsOf(shell: string, startFolder: string): Target[] {
  const targets: Target[] = [];
  let current = startFolder;
  for (const [program = "", ...words] of simpleCommands(shell)) {
    const { operands, folder } = readArguments(words, current);
    const [first, second] = operands;
    const subject = first === "run" || first === "run-script" ? second : first;
    const inFolder = (path: string) => posix.join(folder, path);
    const name = posix.basename(program);
    if (program === "cd" && first) current = inFolder(first);
    if (program.includes("/")) targets.push({ kind: "file", path: inFolder(program) });
    if (PACKAGE_MANAGER.test(name) && subject) {
      targets.push({
        kind: "package-script",
        path: inFolder("package.json"),
        name: subject === "t" ? "test" : subject,
      });
    }
    if (name === "make") {
      for (const target of operands) targets.push({ kind: "make-target", path: inFolder("Makefile"), name: target });
    }
    if (INTERPRETER.test(name) && subject) {
      // What follows the script are its own arguments. A shell's -e and -p only set options.
      const options = words.slice(0, words.indexOf(subject));
      const isShell = SHELL.test(name);
      const runsNoFile = options.some((word) => (isShell ? word === "-n" : RUNS_NO_FILE.test(word)));
      if (isShell && options.some((word) => /^-[a-z]*c$/.test(word))) targets.push(...targetsOf(subject, folder));
      else if (!runsNoFile) targets.push({ kind: "file", path: inFolder(subject) });
    }
  }
  return targets;
}

export function packageScripts(manifest: string | null): Record<string, unknown> {
  try {
    return { ...JSON.parse(manifest?.trim() ?? "{}").scripts };
  } catch {
    return {};
  }
}

/** A rule's first line and its recipe. */
export function makeRule(makefile: string | null, target: string): string | null {
  const lines = makefile?.split(/\r?\n/) ?? [];
  const start = lines.findIndex((line) => /^([^\t#:=][^:=]*):(?!=)/.exec(line)?.[1]?.split(/\s+/).includes(target));
  if (start < 0) return null;
  const end = lines.findIndex((line, index) => index > start && /^[^\t#]/.test(line));
  return lines
    .slice(start, end < 0 ? undefined : end)
    .filter((line) => line.trim() !== "" && !line.startsWith("#"))
    .join("\n");
}
