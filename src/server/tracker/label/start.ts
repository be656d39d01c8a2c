import { z } from "zod";
import { UserError } from "@/core/errors";
import { nameTrackerPrd } from "@/core/tracker/naming";
import { type Actor, may } from "../../auth/actor";
import { findUserActor } from "../../auth/user-actor";
import { requireConnection } from "../../forge/connection";
import { ForgeError } from "../../forge/transport";
import { DeliveryError, defineDelivery } from "../../outbox/delivery";
import { startRun } from "../../run/start";
import { placeOf } from "../issues/tracker";

/** Starts the run of one labelled issue, as whoever set the label up and with the rights that they have now. */
export const labelStart = defineDelivery({
  kind: "label-start",
  payload: z.object({ projectId: z.string(), number: z.number(), label: z.string(), place: z.string() }),
  async deliver(services, { projectId, number, label, place }, { createdAt }) {
    const { db } = services;
    const tracker = { kind: "issues" as const, numbers: [number], labels: [label] };
    const prds = { some: { path: nameTrackerPrd(tracker).path } };
    // A crash may have come between the start and the note of it.
    if (await db.run.count({ where: { projectId, prds, createdAt: { gte: createdAt } } })) return;
    const rule = await db.startLabel.findUnique({ where: { projectId, label } });
    if (!rule || placeOf(await requireConnection(services, projectId)) !== place) {
      throw new DeliveryError(`The label "${label}" no longer starts runs from ${place}.`, "never");
    }
    const { userId, userName } = rule;
    const actor: Actor | null = userId
      ? await findUserActor(db, { id: userId })
      : { kind: "owner", id: null, name: userName };
    if (!actor || !may(actor, "run:start", projectId)) {
      throw new DeliveryError(`${userName}, who set the label up, may no longer start runs.`, "never");
    }
    await startRun({ ...services, actor }, { projectId, prds: [{ tracker }] }).catch((error) => {
      if (error instanceof ForgeError && error.isPassing)
        throw new DeliveryError(error.message, { afterMs: error.retryAfterMs ?? 0 });
      throw error instanceof UserError ? new DeliveryError(error.message, "never") : error;
    });
  },
});
