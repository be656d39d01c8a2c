import { recordAudit } from "../audit/record";
import type { Session } from "../engine/session";
import type { Context } from "../operation";

/** "Retry now": ends the cool-downs that the run waits for, and so for every run that waits for them. */
export async function liftCoolDowns({ accounting: { quotas }, actor }: Context, { loaded }: Session): Promise<void> {
  const { heldBack, id: runId } = loaded.state;
  const lifted = heldBack?.payers.filter((key) => quotas.coolDowns.lift(key)) ?? [];
  if (lifted.length === 0) return;
  const summary = "Asked to try again now, without waiting for the limit to end";
  const details = { action: "quota.lifted", summary, projectId: loaded.row.projectId, runId };
  await quotas.store(lifted, (tx) => recordAudit(tx, actor, details));
}
