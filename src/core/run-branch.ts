import { UserError } from "./errors";
import type { Prd } from "./prd/types";

/** The rules of `git check-ref-format --branch`. */
function isBranchName(name: string): boolean {
  const forbidden = /[\p{Cc} ~^:?*[\\]|\.\.|@\{|^-|\.$|^(@|HEAD)$|^refs\//u;
  const badPart = (part: string) => part === "" || part.startsWith(".") || part.endsWith(".lock") || part.length > 200;
  return !forbidden.test(name) && !name.split("/").some(badPart);
}

export function slug(text: string): string {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return [...words.join("-")].slice(0, 50).join("").replace(/-$/, "") || "run";
}

export interface BranchRequest {
  branch?: string;
  name?: string;
  prd: Pick<Prd, "name" | "branchName">;
  defaultBranch: string;
  baseBranch?: string | null;
}

/** A run's name and branch, and a notice if the branch is not the one that the PRD names. */
export function proposeBranch({ branch, name, prd, defaultBranch, baseBranch }: BranchRequest): {
  name: string;
  branch: string;
  notice: string | null;
} {
  const wanted = branch ?? (prd.branchName?.trim() || null);
  if (wanted !== null && !isBranchName(wanted)) {
    const origin = branch === undefined ? "The PRD's branchName" : "The branch";
    throw new UserError("bad_input", `${origin} ${JSON.stringify(wanted)} is not a name that git accepts.`);
  }
  if (branch === defaultBranch) {
    throw new UserError("bad_input", `"${branch}" is the default branch. Results arrive on a branch of their own.`);
  }
  if (wanted !== null && wanted !== defaultBranch) {
    if (wanted === baseBranch) {
      throw new UserError("bad_input", `"${wanted}" is the base branch. Results arrive on a branch of their own.`);
    }
    return { name: name ?? slug(wanted.slice(wanted.indexOf("/") + 1)), branch: wanted, notice: null };
  }
  const fallback = `ralph/${slug(name ?? prd.name)}`;
  const notice =
    wanted === null
      ? null
      : `The PRD's branchName is the default branch, "${wanted}". The run uses ${fallback} instead.`;
  return { name: name ?? slug(prd.name), branch: fallback, notice };
}
