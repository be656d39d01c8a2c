import { z } from "zod";
import type { WorkerState } from "@/protocol/fleet";
import type { WorkerDescription } from "@/protocol/worker";
import { may, visibleProjectIds } from "../auth/actor";
import { fromJson } from "../engine/rows";
import { type Context, defineOperation } from "../operation";
import { IN_FLEET } from "./find";
import type { Lease } from "./leases";
import type { ConnectedWorker } from "./workers";

function stateOf(worker: ConnectedWorker | undefined, busySlots: number): WorkerState {
  if (!worker) return "offline";
  if (worker.isLeaving) return "leaving";
  return worker.mode === "draining" && busySlots === 0 ? "drained" : worker.mode;
}

async function describeJobs({ db, actor }: Context, leases: Lease[]) {
  const ids = leases.filter(({ projectId }) => may(actor, "read", projectId)).map(({ jobId }) => jobId);
  if (ids.length === 0) return [];
  const jobs = await db.job.findMany({
    where: { id: { in: ids } },
    orderBy: { slot: "asc" },
    select: {
      ...{ id: true, runId: true, storyKey: true, kind: true, workerId: true, startedAt: true },
      run: { select: { name: true } },
    },
  });
  return jobs.map(({ run, startedAt, ...job }) => ({ ...job, runName: run.name, startedAt: Number(startedAt) }));
}

/** Of other people's projects it shows nothing but the slots that they take. */
export const listWorkers = defineOperation({
  permission: "read",
  input: z.object({ refresh: z.boolean().optional() }).optional(),
  async run(context, input) {
    const { db, workers, actor } = context;
    if (input?.refresh) await workers.refresh();
    const leases = context.leases.all();
    const [rows, jobs] = await Promise.all([
      db.worker.findMany({ where: IN_FLEET, orderBy: [{ name: "asc" }, { id: "asc" }], include: { token: true } }),
      describeJobs(context, leases),
    ]);
    const visible = visibleProjectIds(actor);
    const isOfUse = (limit: string[] = []) => !visible || !limit.length || limit.some((id) => visible.includes(id));
    return rows
      .filter(({ token }) => isOfUse(token?.projectIds))
      .map(({ id, lastSeenAt, description, token, mode }) => {
        const worker = workers.find(id);
        const busySlots = leases.filter(({ workerId }) => workerId === id).length;
        return {
          id,
          connected: worker !== undefined,
          state: stateOf(worker, busySlots),
          /** Drained or paused, whether it is connected or not. */
          isHeld: mode !== "active",
          lastSeenAt: worker ? Date.now() : lastSeenAt.getTime(),
          description: fromJson<WorkerDescription>(description),
          /** Null for the server's own worker. */
          token: token && { name: token.name, isLimited: token.projectIds.length > 0 },
          latencyMs: worker?.latencyMs ?? null,
          vitals: worker?.vitals ?? null,
          busySlots,
          jobs: jobs.filter(({ workerId }) => workerId === id),
        };
      });
  },
});
