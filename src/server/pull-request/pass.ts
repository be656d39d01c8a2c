import type { ForgeWork } from "@/core/engine/forge-work";
import { SYSTEM } from "../auth/actor";
import type { PullRequest, Run } from "../database/generated/client";
import type { Session } from "../engine/session";
import type { ForgeConnection } from "../forge/connection";
import type { Remote } from "../hub/remote";
import { withBranchLock } from "../run/branch-lock";
import type { Services } from "../services";
import type { PullApi } from "./api";

/** What one pass over a pull request works with. */
export interface Pass {
  services: Services;
  connection: ForgeConnection;
  remote: Remote;
  api: PullApi;
  row: PullRequest;
  /** The run as last seen. It is only read: the run goes on while the forge is asked. */
  session: Session;
}

export async function hasLaterRun({ db }: Services, { projectId, branch, createdAt }: Run): Promise<boolean> {
  return (await db.run.count({ where: { projectId, branch, createdAt: { gt: createdAt } } })) > 0;
}

/** Gives the run more to do, which may set it going again. So no other run may have taken its branch. */
export async function addToRun(pass: Pass, make: (session: Session) => Promise<ForgeWork[]>): Promise<void> {
  const { services } = pass;
  const run = pass.session.loaded.row;
  await withBranchLock(run.projectId, run.branch, async () => {
    if (await hasLaterRun(services, run)) return;
    const { result } = await services.engine.change(run.id, SYSTEM, async (session) => {
      for (const event of await make(session)) session.apply(event);
      return session;
    });
    pass.session = result;
  });
  await services.ownWorker.wake();
}
