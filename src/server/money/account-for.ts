import { busiestModel, type Spending } from "@/core/agents/spending";
import { chargeFor } from "@/core/engine/spending";
import type { ActiveJob } from "@/core/engine/state";
import type { JobResult } from "@/protocol/job-result";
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

/** Of a job whose worker gave no result. Its agent may have gone on after the last that was heard. */
export function lostSpending({ route }: ActiveJob, heard: Spending | undefined): Spending | undefined {
  if (!heard && route?.payer.billing !== "api") return undefined;
  return { usage: null, costUsd: null, costSource: null, models: [], billing: null, ...heard, isPartial: true };
}

export function spendingOf(result: JobResult): Spending | undefined {
  return result.kind === "iteration" ? result : result.kind === "fault" ? result.spending : undefined;
}

/** An iteration's row says what it used. */
export function spendingColumns(job: ActiveJob, result: JobResult) {
  const spending = spendingOf(result);
  if (!spending) return {};
  const { usage, costUsd, isEstimate, isPartial, isSubscription, subscriptionUsd } = chargeFor(job, spending);
  const billing = isSubscription ? "subscription" : spending.billing ? "api" : job.route?.payer.billing;
  const model = job.route?.model ?? busiestModel(spending.models);
  return { usage: usage ? toJson(usage) : undefined, costUsd, isEstimate, isPartial, subscriptionUsd, billing, model };
}
