import { messageOf } from "@/core/errors";
import { keepStart, oneLine, storable } from "@/core/text";
import { DAY_MS } from "@/core/time";
import type { Delivery } from "../database/generated/client";
import type { Services } from "../services";
import { DeliveryError, type DeliveryKind } from "./delivery";

const FIRST_WAIT_MS = 1_000;
const MAX_WAIT_MS = 30 * 60_000;
const GIVE_UP_AFTER_MS = 3 * DAY_MS;

function afterFailure({ attempts, createdAt }: Delivery, error: unknown) {
  const retry = error instanceof DeliveryError ? error.retry : { afterMs: 0 };
  const isOver = retry === "never" || Date.now() - createdAt.getTime() > GIVE_UP_AFTER_MS;
  const lastError = storable(keepStart(oneLine(messageOf(error)), 1_000));
  if (isOver) return { status: "failed", lastError };
  const waitMs = Math.max(retry.afterMs, Math.min(FIRST_WAIT_MS * 2 ** attempts, MAX_WAIT_MS));
  return { lastError, dueAt: new Date(Date.now() + waitMs) };
}

/** Tries a delivery once, and stores how that went. */
export async function attempt(services: Services, kind: DeliveryKind, row: Delivery): Promise<Delivery> {
  const result = await kind.deliver(services, row).then(
    (said) => ({ status: "delivered", lastError: null, outcome: typeof said === "string" ? storable(said) : null }),
    (error) => afterFailure(row, error),
  );
  const data = { ...result, attempts: row.attempts + 1, triedAt: new Date() };
  return services.db.delivery.update({ where: { id: row.id }, data });
}
