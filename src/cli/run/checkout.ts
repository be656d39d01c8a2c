import { basename } from "node:path";
import { EMPTY_ROOT } from "@/core/project/empty-root";
import type { RunSummary } from "@/protocol/views";
import { badInput } from "../failures";
import { findCommit, findRepository } from "../git/repository";

/** The working tree that the command runs in, if its repository has the commit that the run started from. */
export async function findCheckout(run: RunSummary): Promise<string | null> {
  const [repository, base] = await Promise.all([findRepository(), findCommit(process.cwd(), run.baseCommit)]);
  if (!repository) return null;
  // No commit tells which repository such a run is from, so its name has to.
  const isOwn = run.baseCommit === EMPTY_ROOT.id && basename(repository.path) === run.projectName;
  return base || isOwn ? repository.root : null;
}

export async function requireCheckout(run: RunSummary): Promise<string> {
  const root = await findCheckout(run);
  if (root) return root;
  const base = run.baseCommit.slice(0, 8);
  throw badInput(
    `Run this in a checkout of ${run.projectName} that has the commit ${base}, or name one with --project-dir.`,
  );
}
