import type { IncomingMessage } from "node:http";
import { UserError } from "@/core/errors";
import { mayWorkOn } from "@/core/fleet/qualify";
import { WORKER_KEY_HEADER } from "@/protocol/fleet";
import type { Context } from "../operation";
import { workerIdOf } from "../worker-token/grant";
import type { Lease } from "./leases";

function callerOf({ actor }: Context, request: IncomingMessage): string {
  return workerIdOf(actor.id ?? "", String(request.headers[WORKER_KEY_HEADER]));
}

export function findHeld(context: Context, request: IncomingMessage, name: string): Lease | undefined {
  const lease = context.leases.find(name);
  return lease?.workerId === callerOf(context, request) ? lease : undefined;
}

/** All that a worker reads goes by a lease that it holds now. */
export function requireHeld(context: Context, request: IncomingMessage, name: string): Lease {
  const lease = findHeld(context, request, name);
  if (!lease) throw new UserError("conflict", "This worker no longer holds that job.");
  return lease;
}

/** A job that this worker has or had, so that work which comes in late is still kept. */
export async function requireOnceHeld(context: Context, request: IncomingMessage, lease: string) {
  const { db, actor } = context;
  const [job, token] = await Promise.all([
    db.job.findUnique({
      where: { lease, workerId: callerOf(context, request) },
      select: { id: true, runId: true, storyKey: true, run: { select: { projectId: true } } },
    }),
    db.workerToken.findUnique({ where: { id: actor.id ?? "" } }),
  ]);
  if (!job) throw new UserError("conflict", "This server never gave this worker that job.");
  if (token && !mayWorkOn(token, job.run.projectId))
    throw new UserError("forbidden", "This worker may no longer work on that project.");
  return { jobId: job.id, runId: job.runId, storyKey: job.storyKey, projectId: job.run.projectId };
}
