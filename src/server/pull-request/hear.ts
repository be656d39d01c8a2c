import { LIVE_STATES } from "@/core/forge/pull-request";
import type { ForgeEvent } from "../forge/listeners";
import type { Services } from "../services";

/** A webhook only says where to look. What is there is then read from the API, so a replay or a wrong order does no harm. */
export async function hearOfPullRequests({ db, bus }: Services, { connection, payload }: ForgeEvent): Promise<void> {
  const { projectId } = connection;
  const live = await db.pullRequest.findMany({
    where: { state: { in: [...LIVE_STATES] }, run: { projectId } },
    include: { run: { select: { branch: true } } },
  });
  const text = JSON.stringify(payload);
  for (const { runId, url, pushed, base, run } of live) {
    // Every event of every forge that matters here names one of these.
    const marks = [url, pushed, run.branch, `"refs/heads/${base}"`];
    if (marks.some((mark) => mark !== null && text.includes(mark))) bus.emit("pullRequestDue", projectId, runId);
  }
}
