import type { Actor } from "../auth/actor";
import type { Transaction } from "../database/client";
import type { Prisma } from "../database/generated/client";

export interface AuditDetails {
  action: string;
  summary: string;
  projectId?: string | null;
  runId?: string | null;
  storyKey?: string | null;
  /** Never a secret. */
  data?: Prisma.InputJsonValue;
}

export function auditRow(actor: Actor, details: AuditDetails) {
  return { actorKind: actor.kind, actorId: actor.id, actorName: actor.name, ...details };
}

/** Takes the transaction that makes the change, so that neither is ever stored without the other. */
export async function recordAudit(tx: Transaction, actor: Actor, details: AuditDetails): Promise<void> {
  await tx.auditEntry.createMany({ data: auditRow(actor, details) });
}
