import { z } from "zod";
import { UserError } from "@/core/errors";
import { hasEnded, type RunStatus } from "@/core/statuses";
import { isoDay } from "@/core/time";
import { startRunSchema } from "@/protocol/inputs";
import { type Actor, may } from "../auth/actor";
import { unexpired } from "../auth/issued-secret";
import { narrowTo } from "../auth/token-actor";
import { findUserActor } from "../auth/user-actor";
import type { Delivery, Trigger } from "../database/generated/client";
import { ForgeError } from "../forge/transport";
import { KeyedLock } from "../keyed-lock";
import { parseInput } from "../operation";
import { DeliveryError, defineDelivery } from "../outbox/delivery";
import { prepareRun } from "../run/prepare";
import { storeRun } from "../run/start";
import type { Services } from "../services";
import { runRequestSchema } from "./fields";

const lock = new KeyedLock();

export async function hasLostToken(db: Services["db"], { tokenId }: Pick<Trigger, "tokenId">): Promise<boolean> {
  return tokenId !== null && (await db.apiToken.count({ where: { id: tokenId, ...unexpired() } })) === 0;
}

/** Whoever set a start up, with the role that they have in the project now. */
export async function findStarter(
  { db }: Services,
  { projectId, userId, userName, tokenId }: Pick<Trigger, "projectId" | "userId" | "userName" | "tokenId">,
): Promise<Actor> {
  if (!userId) return { kind: "owner", id: null, name: userName };
  if (await hasLostToken(db, { tokenId })) {
    const why = `${userName} set this up with a token that was revoked or has expired.`;
    throw new DeliveryError(`${why} Save it again, in the dashboard or with another token.`, "never");
  }
  const user = await findUserActor(db, { id: userId });
  // Never an admin's: it may have been set up with a token that is limited to the project.
  if (user && may(user, "run:start", projectId)) return { ...user, ...narrowTo(user, projectId) };
  throw new DeliveryError(`${userName}, who set this up, may no longer start runs.`, "never");
}

/** For `.catch`: a refused start is final, unless the forge was only away. */
export function failStart(error: unknown): never {
  if (error instanceof ForgeError && error.isPassing) {
    throw new DeliveryError(error.message, { afterMs: error.retryAfterMs ?? 0 });
  }
  throw error instanceof UserError ? new DeliveryError(error.message, "never") : error;
}

/** Nobody reads the issues before these runs start. */
function unattended(prd: z.infer<typeof runRequestSchema>["prds"][number]) {
  return "tracker" in prd && prd.tracker.kind === "issues"
    ? { tracker: { ...prd.tracker, labelledByWriters: true } }
    : prd;
}

async function start(services: Services, triggerId: string, addition: string | undefined, delivery: Delivery) {
  const { db } = services;
  const findRun = async (id: string | null) =>
    id ? db.run.findUnique({ where: { id }, select: { name: true, status: true } }) : null;
  const started = await findRun(delivery.runId);
  if (started) return `Started ${started.name}.`;
  const trigger = await db.trigger.findUnique({ where: { id: triggerId } });
  if (!trigger || trigger.isPaused) return "Skipped: it was paused or deleted.";
  const context = { ...services, actor: await findStarter(services, trigger) };
  const { prds, workflow, settings } = runRequestSchema.parse(trigger.request);

  // A PRD's runs share its branch. Without one, each call of a webhook is a task of its own.
  const last = trigger.cron !== null || prds.length > 0 ? await findRun(trigger.lastRunId) : null;
  if (last && !hasEnded(last.status as RunStatus)) return `Skipped: the last run, ${last.name}, has not ended.`;

  const day = isoDay(delivery.createdAt);
  const request = [workflow?.request, addition].filter(Boolean).join("\n\n") || undefined;
  const input = parseInput(startRunSchema, {
    ...{ projectId: trigger.projectId, prds: prds.map(unattended), settings },
    workflow: workflow && { ...workflow, request },
    name: prds.length > 0 ? undefined : `${trigger.name.slice(0, 20)}-${day}-${delivery.id.slice(0, 6)}`,
  });
  const prepared = await prepareRun(context, input);
  const { id: runId, stories } = prepared.state;
  if (stories.every(({ status }) => status === "done")) return "Skipped: every story is done.";
  // Noted first, so that after a crash the run is found, and not started again.
  await db.$transaction([
    db.delivery.update({ where: { id: delivery.id }, data: { runId } }),
    db.trigger.update({ where: { id: triggerId }, data: { lastRunId: runId } }),
  ]);
  await storeRun(context, prepared, input);
  return `Started ${prepared.name}.`;
}

export const triggerStart = defineDelivery({
  kind: "trigger",
  payload: z.object({ triggerId: z.string(), addition: z.string().optional() }),
  deliver: (services, { triggerId, addition }, delivery) =>
    lock.run(triggerId, () => start(services, triggerId, addition, delivery)).catch(failStart),
});

/** Each `occasion` starts one run at most. */
export function startOf({ id, name, projectId }: Trigger, occasion: string, why: string, addition?: string) {
  return triggerStart.of(
    { triggerId: id, addition },
    { key: `${id} ${occasion}`, summary: `${name}: ${why}`, projectId },
  );
}
