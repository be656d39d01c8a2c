import { mayWorkOn } from "@/core/fleet/qualify";
import { loseJob } from "../job/finish";
import type { Services } from "../services";
import type { Grant } from "../worker-token/grant";

export const whyRemoved = (id: string, name: string) =>
  `The worker ${name} was removed from the fleet. An admin lets it back in with: ralph-fleet worker resume ${id}`;

/** Ends these workers at once. Their stories go on elsewhere, from the last snapshots. */
export async function expelWorkers(services: Services, workerIds: string[], reason: string): Promise<void> {
  for (const id of workerIds) services.workers.expel(id, reason);
  for (const lease of services.leases.all()) {
    if (workerIds.includes(lease.workerId)) await loseJob(services, lease, reason);
  }
}

/** The worker learns of it with its next heartbeat, and meanwhile can read nothing more. */
export async function endForbiddenJobs(services: Services, workerId: string, grant: Grant): Promise<void> {
  for (const lease of services.leases.all()) {
    if (lease.workerId === workerId && !mayWorkOn(grant, lease.projectId))
      await loseJob(services, lease, "The worker may no longer work on this project.");
  }
}
