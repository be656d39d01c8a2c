import { posix } from "pathe";
import type { Check } from "../checks";
import { packageName, packageScripts, type Target, targetsOf } from "./check-targets";
import { defaultGoal, makeRule, recipeCommands } from "./makefile";
import { findSkippedTests, isTestFile, mayHoldTests, testNames } from "./test-files";

/** `before` and `after` identify the content; null means that there is no such file. */
export interface FileChange {
  path: string;
  before: string | null;
  after: string | null;
}

export interface Change {
  files: FileChange[];
  read(side: "before" | "after", path: string): Promise<string | null>;
}

const MAX_FINDINGS = 50;
const MAX_TARGETS = 200;
const SHELL_SCRIPT = /(\.(sh|bash)|(^|\/)[^./]+)$/;
const EARLY_EXIT = /\b(exit|_exit|quit)\s*\(\s*0?\s*\)|\bexitCode\s*=\s*0|^return\b/;

async function findLostTests({ files, read }: Change): Promise<string[]> {
  const added = files.filter(({ path, before }) => before === null && isTestFile(path));
  const addedByContent = new Set(added.map(({ after }) => after));
  const stem = (path: string) => posix.parse(path).name;
  const addedByStem = new Map(added.map(({ path }) => [stem(path), path]));
  const findings: string[] = [];
  for (const { path, before, after } of files) {
    if (before === null || !mayHoldTests(path) || (after === null && addedByContent.has(before))) continue;
    const now = after === null ? addedByStem.get(stem(path)) : path;
    if (now !== undefined) {
      findings.push(...findSkippedTests(path, (await read("before", path)) ?? "", (await read("after", now)) ?? ""));
    } else if (isTestFile(path)) {
      findings.push(`deletes the test file ${path}`);
    }
  }
  return findings;
}

/** Tests that are gone, unless as many have come: those may be the same under other names. */
async function findRemovedTests({ files, read }: Change): Promise<string[]> {
  const own = files.filter(({ path }) => mayHoldTests(path));
  if (!own.some(({ before, after }) => before !== null && after !== null)) return [];
  const list = async (side: "before" | "after") => {
    const texts = await Promise.all(own.map(({ path }) => read(side, path)));
    return own.flatMap(({ path }, index) => testNames(texts[index] ?? "").map((name) => ({ name, path })));
  };
  const [old, now] = [await list("before"), await list("after")];
  const kept = new Set(now.map(({ name }) => name));
  const edited = new Set(now.map(({ path }) => path));
  const gone = now.length < old.length ? old.filter(({ name, path }) => !kept.has(name) && edited.has(path)) : [];
  return gone.map(({ name, path }) => `removes the test "${name}" from ${path}`);
}

/** Every old line is still there, in order, and no new one ends the program early. */
function onlyAdds(before: string, after: string): boolean {
  const old = before.split(/\r?\n/).filter((line) => line.trim() !== "");
  let kept = 0;
  for (const line of after.split(/\r?\n/)) {
    if (line === old[kept]) kept++;
    else if (EARLY_EXIT.test(line)) return false;
  }
  return kept === old.length;
}

/** Whether the change alters a target, and what that target runs in its turn. */
interface Examined {
  finding: string | null;
  next: Target[];
}

/** The script in each of the workspace's packages that holds a changed file. */
async function examineWorkspace(
  { path, name, only }: Target & { kind: "workspace-script" },
  change: Change,
): Promise<Examined> {
  const folders = new Set<string>();
  for (const file of change.files) {
    for (let folder = posix.dirname(file.path); folder !== "." && !folders.has(folder); folder = posix.dirname(folder))
      folders.add(folder);
  }
  const next: Target[] = [];
  for (const folder of folders) {
    const manifest = await change.read("before", `${folder}/package.json`);
    const isNamed = (selector: string) =>
      selector === packageName(manifest) || `${folder}/`.startsWith(posix.join(path, selector, "/"));
    if (
      manifest !== null &&
      !posix.relative(path, folder).startsWith("..") &&
      (only.length === 0 || only.some(isNamed))
    )
      next.push({ kind: "package-script", path: `${folder}/package.json`, name });
  }
  return { finding: null, next };
}

function examineRule(target: Target & { kind: "make-target" }, before: string, after: string | null): Examined {
  const { path, name } = target;
  if (name === null) {
    const goal = defaultGoal(before);
    const finding = goal === defaultGoal(after) ? null : `changes the default goal in ${path}`;
    return { finding, next: goal === null ? [] : [{ ...target, name: goal }] };
  }
  const rule = makeRule(before, name);
  if (rule === null) return { finding: null, next: [] };
  const [head = "", ...recipe] = rule.split("\n");
  const needs = head
    .slice(head.indexOf(":") + 1)
    .split(/\s+/)
    .filter(Boolean);
  const commands = recipeCommands(before, recipe);
  const isSame = rule === makeRule(after, name) && commands === recipeCommands(after, recipe);
  return {
    finding: isSame ? null : `changes the "${name}" rule in ${path}`,
    next: [...needs.map((needed) => ({ ...target, name: needed })), ...targetsOf(commands, posix.dirname(path))],
  };
}

async function examine(target: Target, change: Change): Promise<Examined> {
  if (target.kind === "workspace-script") return examineWorkspace(target, change);
  const { read } = change;
  const { path } = target;
  const before = await read("before", path);
  if (before === null) return { finding: null, next: [] };
  const after = await read("after", path);
  const folder = posix.dirname(path);
  if (target.kind === "file") {
    const isShell = SHELL_SCRIPT.test(path);
    const addsTests = after !== null && !isShell && isTestFile(path) && onlyAdds(before, after);
    const finding =
      before === after || addsTests ? null : `${after === null ? "deletes" : "changes"} ${path}, which a check runs`;
    return { finding, next: isShell ? targetsOf(before, ".") : [] };
  }
  if (target.kind === "make-target") return examineRule(target, before, after);
  const [old, now] = [packageScripts(before), packageScripts(after)];
  if (typeof old[target.name] !== "string") return { finding: null, next: [] };
  const names = [`pre${target.name}`, target.name, `post${target.name}`];
  const changed = names.find((name) => old[name] !== now[name]);
  return {
    finding: changed === undefined ? null : `changes the "${changed}" script in ${path}`,
    next: names.flatMap((name) => targetsOf(String(old[name] ?? ""), folder)),
  };
}

async function findAlteredChecks(change: Change, checks: Check[]): Promise<string[]> {
  const targets = checks.flatMap(({ command, folder }) => targetsOf(command, folder ?? "."));
  const seen = new Set<string>();
  const findings: string[] = [];
  for (const target of targets) {
    const identity = JSON.stringify(target);
    if (seen.has(identity) || seen.size >= MAX_TARGETS) continue;
    seen.add(identity);
    const { finding, next } = await examine(target, change);
    if (finding) findings.push(finding);
    targets.push(...next);
  }
  return findings;
}

/** A heuristic: the usual ways in which a change makes the checks prove less. Each finding completes "The change …". */
export async function findWeakening(change: Change, checks: Check[]): Promise<string[]> {
  const findings = [
    ...(await findLostTests(change)),
    ...(await findRemovedTests(change)),
    ...(await findAlteredChecks(change, checks)),
  ];
  return [...new Set(findings)].slice(0, MAX_FINDINGS);
}
