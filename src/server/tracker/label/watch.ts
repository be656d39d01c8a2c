import { messageOf } from "@/core/errors";
import { repositoryPage } from "@/core/forge/address";
import { keepStart, oneLine, storable } from "@/core/text";
import type { StartLabel } from "../../database/generated/client";
import { mayWrite } from "../../forge/access";
import { requireConnection } from "../../forge/connection";
import type { ForgeEvent } from "../../forge/listeners";
import { ForgeError } from "../../forge/transport";
import { KeyedLock } from "../../keyed-lock";
import type { Services } from "../../services";
import { issueApi } from "../issues/api";
import { lastLabelling } from "../issues/labellings";
import { findIssues } from "../issues/tracker";
import { labelStart } from "./start";

const POLL_MS = 60_000;
/** A forge's clock and its lists can be behind. */
const OVERLAP_MS = 10 * 60_000;

const lock = new KeyedLock();
/** By project: those with a look that has not begun, and the end of a rate limit. */
const waiting = new Set<string>();
const limitedUntil = new Map<string, number>();

/** Who put the label on is asked of the forge, so a webhook and a poll come to the same verdict. */
async function findStarts(services: Services, { projectId, label, since, checkedAt }: StartLabel): Promise<void> {
  const connection = await requireConnection(services, projectId);
  const api = await issueApi(connection);
  const place = repositoryPage(connection);
  const from = Math.max(since.getTime(), checkedAt.getTime() - OVERLAP_MS);
  const issues = await findIssues(api, { kind: "issues", labels: [label], numbers: [] });
  for (const { number } of issues.filter(({ updatedAt }) => updatedAt >= from).sort((a, b) => a.number - b.number)) {
    const last = lastLabelling(await api.listLabellings(number), label);
    if (!last?.user || last.at < from) continue;
    const key = `${projectId} ${place} ${number} ${last.id}`;
    if (await services.db.delivery.count({ where: { kind: labelStart.kind, key } })) continue;
    if (!(await mayWrite(connection, last.user))) continue;
    const summary = `Run of issue ${number}, which ${last.user.login} labelled "${label}"`;
    await services.outbox.send(labelStart.of({ projectId, number, label, place }, { key, summary, projectId }));
  }
}

/** One look at the project's labelled issues. What goes wrong is kept with the label, and the next look makes up for it. */
export function lookForLabels(services: Services, projectId: string): Promise<void> {
  const { db, bus } = services;
  waiting.add(projectId);
  return lock.run(projectId, async () => {
    if (!waiting.delete(projectId) || Date.now() < (limitedUntil.get(projectId) ?? 0)) return;
    const rule = await db.startLabel.findUnique({ where: { projectId, project: { archivedAt: null } } });
    if (!rule) return;
    const checkedAt = new Date();
    const data = await findStarts(services, rule).then(
      () => ({ checkedAt, trouble: null }),
      (error) => {
        if (error instanceof ForgeError && error.retryAfterMs)
          limitedUntil.set(projectId, Date.now() + error.retryAfterMs);
        return { trouble: storable(keepStart(oneLine(messageOf(error)), 500)) };
      },
    );
    await db.startLabel.updateMany({ where: { projectId }, data });
    if (data.trouble !== rule.trouble) bus.emit("changed", "projects");
  });
}

const complain =
  ({ logger }: Services) =>
  (err: unknown) =>
    logger.warn({ err }, "Labelled issues could not be looked for");

/** A webhook only brings the next look forward, so the forge need not wait for it. */
export async function hearOfIssue(services: Services, { connection, name }: ForgeEvent): Promise<void> {
  if (/^(issues|issue_label|Issue Hook)$/.test(name)) {
    lookForLabels(services, connection.projectId).catch(complain(services));
  }
}

export function pollForLabels(services: Services): () => void {
  async function poll(): Promise<void> {
    // A server that was started only to be read sets no agent to work.
    if (services.ownWorker.isAsleep()) return;
    const rules = await services.db.startLabel.findMany({ select: { projectId: true } });
    await Promise.all(rules.map(({ projectId }) => lookForLabels(services, projectId)));
  }
  const start = () => void poll().catch(complain(services));
  const timer = setInterval(start, POLL_MS);
  start();
  return () => clearInterval(timer);
}
