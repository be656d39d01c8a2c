import type { z } from "zod";
import type { AuditEntry, Delivery } from "../database/generated/client";
import { toJson } from "../engine/rows";
import type { Services } from "../services";

export interface Envelope {
  /** Unique within its kind. A delivery whose key is known already is dropped. */
  key: string;
  /** What it is and where it goes, for the log. */
  summary: string;
  projectId?: string | null;
  runId?: string | null;
  /** Whose log it is in, if it is personal. */
  userId?: string | null;
}

export type NewDelivery = Envelope & { kind: string; payload: ReturnType<typeof toJson> };

/** One kind of update to an outside service. After a crash `deliver` may be called again, so it has to be idempotent. */
export function defineDelivery<Schema extends z.ZodType<object>>(definition: {
  kind: string;
  /** It is stored as it is, so it holds no secret. */
  payload: Schema;
  /** It may say what came of it, for the log. */
  deliver(services: Services, payload: z.output<Schema>, delivery: Delivery): Promise<void> | Promise<string>;
}) {
  const { kind } = definition;
  return {
    kind,
    deliver: async (services: Services, row: Delivery) =>
      definition.deliver(services, definition.payload.parse(row.payload), row),
    of: (payload: z.input<Schema> & object, envelope: Envelope): NewDelivery => ({
      ...envelope,
      kind,
      payload: toJson(payload),
    }),
  };
}
export type DeliveryKind = Pick<ReturnType<typeof defineDelivery>, "kind" | "deliver">;

/** Turns what has happened into deliveries. It may see an entry twice, so their keys must follow from the entry. */
export interface Follower {
  actions: string[];
  /** For frequent actions: while it says no, they cause no query. */
  isInUse?(): boolean;
  follow(services: Services, entries: AuditEntry[]): Promise<NewDelivery[]>;
}

/** Any other error is tried again with backoff. */
export class DeliveryError extends Error {
  constructor(
    message: string,
    readonly retry: "never" | { afterMs: number },
  ) {
    super(message);
  }
}
