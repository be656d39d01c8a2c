import type { RunSummary } from "@/protocol/views";
import { advanceBranch } from "./deliver";
import { contains } from "./git";
import { type Branch, readBranches } from "./repository";

function nameOf(run: RunSummary, storyKey: string, attempt: number): string {
  const part = (text: string) =>
    text
      .replace(/[^\p{L}\p{N}_-]+/gu, "-")
      .replace(/^-|-$/g, "")
      .slice(0, 60) || "story";
  return `takeover/${part(run.name)}/${part(storyKey)}${attempt > 1 ? `+${attempt}` : ""}`;
}

function countAttempts(branches: Map<string, Branch>, run: RunSummary, storyKey: string): number {
  let attempts = 0;
  while (branches.has(nameOf(run, storyKey, attempts + 1))) attempts++;
  return attempts;
}

/** The newest branch that `takeover` made for this story, or the name that it would have. */
export async function findTakeoverBranch(root: string, run: RunSummary, storyKey: string): Promise<string> {
  const { branches } = await readBranches(root);
  return nameOf(run, storyKey, countAttempts(branches, run, storyKey));
}

/** A branch that has the commit. An earlier one is used only if it has it already, and is never moved. */
export async function makeTakeoverBranch(
  root: string,
  run: RunSummary,
  storyKey: string,
  commit: string,
): Promise<string> {
  const { branches } = await readBranches(root);
  const attempts = countAttempts(branches, run, storyKey);
  const latest = branches.get(nameOf(run, storyKey, attempts));
  if (latest && (await contains(root, latest.commit, commit))) return nameOf(run, storyKey, attempts);
  const name = nameOf(run, storyKey, attempts + 1);
  const { ok, stderr } = await advanceBranch(root, name, commit);
  if (!ok) throw new Error(`The branch ${name} could not be made for the commit ${commit}: ${stderr}`);
  return name;
}
