import { z } from "zod";

export const branchSchema = z
  .string()
  .regex(/^\w[\w./-]*$/, "Use a branch's name")
  .max(200);

/** For workflows that take in the main branch, as prompt modes do. */
export const mainBranchSettings = {
  /** Null: the base branch. */
  mainBranch: branchSchema.nullable(),
  push: z.boolean(),
  landOnMain: z.boolean(),
  tag: z.boolean(),
};

export const DEFAULT_MAIN_BRANCH_SETTINGS = { mainBranch: null, push: false, landOnMain: false, tag: false };

/** Whether these settings write to the project's remote. */
export function publishes({ push, landOnMain, tag }: { push?: boolean; landOnMain?: boolean; tag?: boolean }): boolean {
  return Boolean(push || landOnMain || tag);
}
