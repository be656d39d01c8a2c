import { posix } from "pathe";
import type { Check } from "../checks";
import { makeRule, packageScripts, type Target, targetsOf } from "./check-targets";
import { findSkippedTests, isTestFile, mayHoldTests } from "./test-files";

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
async function examine(target: Target, { read }: Change): Promise<{ finding: string | null; next: Target[] }> {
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
  if (target.kind === "make-target") {
    const rule = makeRule(before, target.name);
    if (rule === null) return { finding: null, next: [] };
    const [head = "", ...recipe] = rule.split("\n");
    const needs = head
      .slice(head.indexOf(":") + 1)
      .split(/\s+/)
      .filter(Boolean);
    return {
      finding: rule === makeRule(after, target.name) ? null : `changes the "${target.name}" rule in ${path}`,
      next: [
        ...needs.map((name) => ({ ...target, name })),
        ...targetsOf(recipe.join("\n").replace(/^\t[@-]*/gm, ""), folder),
      ],
    };
  }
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
  const findings = [...(await findLostTests(change)), ...(await findAlteredChecks(change, checks))];
  return [...new Set(findings)].slice(0, MAX_FINDINGS);
}
