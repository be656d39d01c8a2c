import { z } from "zod";
import { repositoryPage } from "@/core/forge/address";
import { nameTrackerPrd } from "@/core/tracker/naming";
import { requireConnection } from "../../forge/connection";
import { DeliveryError, defineDelivery } from "../../outbox/delivery";
import { startRun } from "../../run/start";
import { failStart, findStarter } from "../../trigger/start";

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
    if (!rule || repositoryPage(await requireConnection(services, projectId)) !== place) {
      throw new DeliveryError(`The label "${label}" no longer starts runs from ${place}.`, "never");
    }
    const actor = await findStarter(services, rule);
    await startRun({ ...services, actor }, { projectId, prds: [{ tracker }] }).catch(failStart);
  },
});
