import { KeyedLock } from "../keyed-lock";

const branches = new KeyedLock();

/** For whatever makes a run active on a branch: there may be only one. */
export function withBranchLock<Result>(
  projectId: string,
  branch: string,
  task: () => Promise<Result>,
): Promise<Result> {
  return branches.run(`${projectId} ${branch}`, task);
}
