import type { Spending } from "@/core/agents/spending";
import { chargeFor } from "@/core/engine/spending";
import type { ActiveJob } from "@/core/engine/state";
import type { JobResult } from "@/protocol/worker";
import { toJson } from "../engine/rows";
import type { Services } from "../services";

/** A credential's page shows whether its provider last refused it. Stored only when that changes. */
async function noteRefusal({ accounting: { catalog } }: Services, id: string | null, isRefused: boolean) {
  const credential = catalog.credentials.find((own) => own.id === id);
  if (!credential || (credential.refusedAt !== null) === isRefused) return;
  const data = { refusedAt: isRefused ? new Date() : null };
  await catalog.change((tx) => tx.credential.updateMany({ where: { id: credential.id }, data }));
}

/** Prices a result, and tells the fleet what it says about its credential, before the engine sees it. */
export async function accountFor(services: Services, job: ActiveJob, result: JobResult): Promise<JobResult> {
  const { prices, quotas } = services.accounting;
  const { route } = job;
  if (!route || result.kind === "checks") return result;
  if (result.kind === "fault")
    return result.spending ? { ...result, spending: await prices.complete(route, result.spending) } : result;
  if (result.failure || result.end === "exited" || result.end === "lingered") {
    const isRefused = result.failure?.kind === "login";
    await quotas.note(route.payer, result.failure, job.startedAt ?? 0);
    if (isRefused || !result.failure) await noteRefusal(services, route.payer.credentialId, isRefused);
  }
  return prices.complete(route, result);
}

export function spendingOf(result: JobResult): Spending | undefined {
  return result.kind === "iteration" ? result : result.kind === "fault" ? result.spending : undefined;
}

/** An iteration's row says what it used. */
export function spendingColumns(job: ActiveJob, result: JobResult) {
  const spending = spendingOf(result);
  if (!spending) return {};
  const { usage, costUsd, isEstimate, isSubscription, subscriptionUsd } = chargeFor(job, spending);
  const billing = isSubscription ? "subscription" : spending.billing ? "api" : job.route?.payer.billing;
  const model = job.route?.model ?? spending.models[0]?.model;
  return { usage: usage ? toJson(usage) : undefined, costUsd, isEstimate, subscriptionUsd, billing, model };
}
