import { posix } from "pathe";
import { parse } from "shell-quote";
import { MAKEFILES } from "./makefile";

/** What a command hands its work to. */
export type Target =
  | { kind: "file"; path: string }
  | { kind: "package-script"; path: string; name: string }
  /** That script in the packages below the folder `path`: all of them, or those that `only` names. */
  | { kind: "workspace-script"; path: string; name: string; only: string[] }
  /** A null name is the default goal. */
  | { kind: "make-target"; path: string; name: string | null };

const INTERPRETER = /^(sh|bash|zsh|dash|source|\.|node|tsx|ts-node|deno|bun|python[\d.]*|ruby|perl|php)$/;
const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun)$/;
const WRAPPER = /^(\w+=.*|env|exec|time|timeout|npx|cross-env|if|then|else|do|!|\{|\d+[smh]?)$/;
/** With these an interpreter runs no file, or only reads it. */
const RUNS_NO_FILE = /^(-c|-e|-m|-n|-p|--check|--eval|--print)$/;
const SHELL = /^(sh|bash|zsh|dash)$/;
const TAKES_A_VALUE = /^(-[eux]*o|-r|--require|--import|--loader|--filter|-F|--workspace|--scope|-f|--file)$/;
const CHANGES_FOLDER = /^(--prefix|--dir|--cwd|-C|--directory)$/;
const RUNS_WORKSPACES = /^(turbo|lerna)$/;
const NAMES_A_WORKSPACE = /^(-F|--filter|--workspace|--scope|workspace)$/;
const ALL_WORKSPACES = /^(--recursive|-ws|--workspaces|workspaces)$/;
/** Short flags that mean something else to other programs. */
const LONG_FLAGS = new Map([
  ["npm -w", "--workspace"],
  ["pnpm -r", "--recursive"],
]);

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

function spellOut(program: string, word: string): string[] {
  const [flag = word, value] = word.split(/=(.*)/s);
  const long = LONG_FLAGS.get(`${program} ${flag}`) ?? flag;
  if (value === undefined) return [long];
  return TAKES_A_VALUE.test(long) || CHANGES_FOLDER.test(long) ? [long, value] : [word];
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

const valuesOf = (words: string[], flag: RegExp) => words.filter((_, index) => flag.test(words[index - 1] ?? ""));

function scriptTargets(program: string, words: string[], operands: string[], folder: string): Target[] {
  const named = valuesOf(words, NAMES_A_WORKSPACE);
  const [first, ...rest] = operands.filter(
    (word, index) => !/^(run|run-script|workspaces?|foreach)$/.test(word) && operands[index - 1] !== "workspace",
  );
  if (!first) return [];
  if (PACKAGE_MANAGER.test(program) && RUNS_WORKSPACES.test(first)) return scriptTargets(first, words, rest, folder);
  const name = first === "t" ? "test" : first;
  if (!RUNS_WORKSPACES.test(program) && named.length === 0 && !words.some((word) => ALL_WORKSPACES.test(word)))
    return [{ kind: "package-script", path: posix.join(folder, "package.json"), name }];
  // A pattern, or a package with its dependencies, may mean any.
  const only = named.some((selector) => /[*![{^]|\.\.\./.test(selector)) ? [] : named;
  const names = program === "turbo" ? [name, ...rest] : [name];
  return names.map((script) => ({ kind: "workspace-script", path: folder, name: script, only }));
}

function makeTargets(words: string[], operands: string[], folder: string): Target[] {
  const files = valuesOf(words, /^(-f|--file)$/);
  const goals = operands.filter((word) => !/=|^\d+$/.test(word));
  return (files.length > 0 ? files : MAKEFILES).flatMap((file) =>
    (goals.length > 0 ? goals : [null]).map(
      (name): Target => ({ kind: "make-target", path: posix.join(folder, file), name }),
    ),
  );
}

/** Only what a command executes counts. A file that it merely names, such as one to lint, is the story's to change. */
export function targetsOf(shell: string, startFolder: string): Target[] {
  const targets: Target[] = [];
  let current = startFolder;
  for (const [program = "", ...given] of simpleCommands(shell)) {
    const name = posix.basename(program);
    const words = given.flatMap((word) => spellOut(name, word));
    const { operands, folder } = readArguments(words, current);
    const [first, second] = operands;
    const subject = first === "run" || first === "run-script" ? second : first;
    const inFolder = (path: string) => posix.join(folder, path);
    if (program === "cd" && first) current = inFolder(first);
    if (program.includes("/")) targets.push({ kind: "file", path: inFolder(program) });
    if (PACKAGE_MANAGER.test(name) || RUNS_WORKSPACES.test(name))
      targets.push(...scriptTargets(name, words, operands, folder));
    if (name === "make") targets.push(...makeTargets(words, operands, folder));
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

function readManifest(manifest: string | null): { name?: unknown; scripts?: object } {
  try {
    return { ...JSON.parse(manifest?.trim() ?? "{}") };
  } catch {
    return {};
  }
}

export const packageName = (manifest: string | null) => readManifest(manifest).name;

export function packageScripts(manifest: string | null): Record<string, unknown> {
  return { ...readManifest(manifest).scripts };
}
