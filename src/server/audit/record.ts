import { maskSecrets } from "@/core/secrets/mask";
import { storable, storableDeep } from "@/core/text";
import type { Actor } from "../auth/actor";
import type { Transaction } from "../database/client";
import type { Prisma } from "../database/generated/client";

export interface AuditDetails {
  action: string;
  summary: string;
  projectId?: string | null;
  runId?: string | null;
  storyKey?: string | null;
  /** With `before` and `after` where something is changed. Never a secret. */
  data?: Prisma.InputJsonValue;
}

function withoutSecrets(data: Prisma.InputJsonValue): Prisma.InputJsonValue {
  const json = JSON.stringify(data, (_name, value) => (typeof value === "string" ? maskSecrets(value) : value));
  return storableDeep(JSON.parse(json));
}

/** An entry can never be corrected, so a key that someone has typed into a setting is masked on the way in. */
export function auditRow<Details extends AuditDetails>(actor: Actor, details: Details) {
  return {
    actorKind: actor.kind,
    actorId: actor.id,
    actorName: storable(actor.name),
    tokenId: actor.token?.id ?? null,
    tokenName: actor.token?.name ?? null,
    address: actor.address ?? null,
    ...details,
    summary: maskSecrets(storable(details.summary)),
    data: details.data === undefined ? undefined : withoutSecrets(details.data),
  };
}

/** Takes the transaction that makes the change, so that neither is ever stored without the other. */
export async function recordAudit(tx: Transaction, actor: Actor, details: AuditDetails): Promise<void> {
  await tx.auditEntry.createMany({ data: auditRow(actor, details) });
}
