import type { ForgeWork } from "@/core/engine/forge-work";
import { SYSTEM } from "../auth/actor";
import type { PullRequest } from "../database/generated/client";
import type { Session } from "../engine/session";
import type { ForgeConnection } from "../forge/connection";
import type { Remote } from "../hub/remote";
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

/** Gives the run more to do, which may set it going again. */
export async function addToRun(pass: Pass, make: (session: Session) => Promise<ForgeWork[]>): Promise<void> {
  const { result } = await pass.services.engine.change(pass.row.runId, SYSTEM, async (session) => {
    for (const event of await make(session)) session.apply(event);
    return session;
  });
  pass.session = result;
}
