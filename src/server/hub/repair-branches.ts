import { join } from "node:path";
import { isAtRest, type RunStatus } from "@/core/statuses";
import { readIfPresent } from "@/node/files";
import type { Services } from "../services";

const RECENT_RUNS = 100;
const LAST_ACTIVE_FIRST = { endedAt: { sort: "desc", nulls: "first" } } as const;

/**
 * A branch ref is written after the landing, which a kill or a full disk can prevent. A run that moves on writes it
 * again. This sees to those that came to rest with that very landing.
 */
export async function repairBranches({ db, hubs }: Services): Promise<void> {
  const select = { id: true, projectId: true, branch: true, head: true, status: true };
  const seen = new Set<string>();
  for (const run of await db.run.findMany({ select, orderBy: LAST_ACTIVE_FIRST, take: RECENT_RUNS })) {
    const { projectId, branch, head } = run;
    const isLatest = !seen.has(`${projectId} ${branch}`);
    seen.add(`${projectId} ${branch}`);
    if (!isLatest || !isAtRest(run.status as RunStatus)) continue;
    const [hub, ref] = [await hubs.open(projectId), `refs/heads/${branch}`];
    if (readIfPresent(join(hub.gitDir, ref))?.trim() === head) continue;
    // The branch may have moved on since the list was read.
    const latest = await db.run.findFirst({ select, where: { projectId, branch }, orderBy: LAST_ACTIVE_FIRST });
    if (latest) hub.setRef(ref, latest.head);
  }
}
