import { z } from "zod";
import { labelSchema } from "@/core/tracker/query";
import { recordAudit } from "../../audit/record";
import { authorize, tokenIdOf } from "../../auth/actor";
import { requireConnection } from "../../forge/connection";
import { type Context, defineOperation } from "../../operation";
import { labelStart } from "./start";
import { lookForLabels } from "./watch";

const projectSchema = z.object({ projectId: z.string() });

async function describe({ db }: Context, projectId: string) {
  const rule = await db.startLabel.findUnique({ where: { projectId } });
  if (!rule) return null;
  const last = await db.delivery.findFirst({
    where: { projectId, kind: labelStart.kind },
    orderBy: { createdAt: "desc" },
  });
  const trouble = rule.trouble ?? (last?.lastError ? `${last.summary}: ${last.lastError}` : null);
  return { label: rule.label, startsAs: rule.userName, checkedAt: rule.checkedAt.getTime(), trouble };
}

export const getStartLabel = defineOperation({
  permission: "read",
  input: projectSchema,
  run: (context, { projectId }) => describe(context, projectId),
});

/** With null, no label starts a run. */
export const setStartLabel = defineOperation({
  permission: "project:configure",
  input: projectSchema.extend({ label: labelSchema.nullable() }),
  async run(context, { projectId, label }) {
    const { db, actor, bus } = context;
    authorize(actor, "run:start", projectId);
    if (label !== null) await requireConnection(context, projectId);
    // Forges give times in whole seconds.
    const now = new Date(Math.floor(Date.now() / 1000) * 1000);
    await db.$transaction(async (tx) => {
      const before = await tx.startLabel.findUnique({ where: { projectId } });
      const times = before?.label === label ? before : { since: now, checkedAt: now };
      await tx.startLabel.deleteMany({ where: { projectId } });
      if (label !== null) {
        const { since, checkedAt } = times;
        await tx.startLabel.create({
          data: {
            projectId,
            label,
            userId: actor.id,
            userName: actor.name,
            tokenId: tokenIdOf(actor),
            since,
            checkedAt,
          },
        });
      }
      await recordAudit(tx, actor, {
        action: "project.start_label_set",
        summary: label === null ? "No label starts runs" : `The label "${label}" starts runs`,
        projectId,
        data: { before: { label: before?.label ?? null }, after: { label } },
      });
    });
    bus.emit("changed", "projects");
    return describe(context, projectId);
  },
});

/** The look that is taken every minute, now. */
export const checkStartLabel = defineOperation({
  permission: "run:start",
  input: projectSchema,
  async run(context, { projectId }) {
    await lookForLabels(context, projectId);
    return describe(context, projectId);
  },
});
