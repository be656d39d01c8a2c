import { randomUUID } from "node:crypto";
import { z } from "zod";
import { UserError } from "@/core/errors";
import { nextTime } from "@/core/schedule";
import { recordAudit } from "../audit/record";
import { may } from "../auth/actor";
import type { Trigger } from "../database/generated/client";
import { type Context, defineOperation } from "../operation";
import { runRequestSchema, scheduleOf } from "./fields";
import { startOf } from "./start";

const namedSchema = z.object({ projectId: z.string(), id: z.string() });

const isOwn = ({ actor }: Context, { userId }: Trigger) => userId === actor.id;
const mayChange = (context: Context, trigger: Trigger) =>
  may(context.actor, isOwn(context, trigger) ? "run:start" : "project:configure", trigger.projectId);

export function webhookUrl({ config }: Context, { id, cron }: Trigger): string | null {
  return cron === null ? `${config.publicUrl}/api/hooks/start/${id}` : null;
}

export async function findChangeable(context: Context, projectId: string, id: string): Promise<Trigger> {
  const trigger = await context.db.trigger.findFirst({ where: { id, projectId } });
  if (!trigger) throw new UserError("not_found", "There is no such trigger.");
  if (mayChange(context, trigger)) return trigger;
  throw new UserError("forbidden", `Only ${trigger.userName} and maintainers can change ${trigger.name}.`);
}

export const listTriggers = defineOperation({
  permission: "read",
  input: z.object({ projectId: z.string() }),
  async run(context, { projectId }) {
    const triggers = await context.db.trigger.findMany({ where: { projectId }, orderBy: { name: "asc" } });
    return triggers.map((trigger) => {
      const { id, name, isPaused, userName, lastRunId } = trigger;
      const schedule = scheduleOf(trigger);
      return {
        ...{ id, name, isPaused, schedule, lastRunId },
        request: runRequestSchema.parse(trigger.request),
        url: webhookUrl(context, trigger),
        nextAt: schedule && !isPaused ? nextTime(schedule, Date.now()) : null,
        startsAs: userName,
        isOwn: isOwn(context, trigger),
        mayChange: mayChange(context, trigger),
      };
    });
  },
});

export const pauseTrigger = defineOperation({
  permission: "run:start",
  input: namedSchema.extend({ isPaused: z.boolean() }),
  async run(context, { projectId, id, isPaused }) {
    const { name } = await findChangeable(context, projectId, id);
    await context.db.$transaction(async (tx) => {
      // The times that passed during a pause are not made up for.
      await tx.trigger.update({ where: { id }, data: { isPaused, firedUntil: new Date() } });
      const [action, verb] = isPaused ? ["trigger.paused", "Paused"] : ["trigger.resumed", "Resumed"];
      await recordAudit(tx, context.actor, { action, summary: `${verb} the trigger ${name}`, projectId });
    });
    context.bus.emit("changed", "triggers");
  },
});

export const removeTrigger = defineOperation({
  permission: "run:start",
  input: namedSchema,
  async run(context, { projectId, id }) {
    const { name } = await findChangeable(context, projectId, id);
    await context.db.$transaction(async (tx) => {
      await tx.trigger.deleteMany({ where: { id } });
      const summary = `Deleted the trigger ${name}`;
      await recordAudit(tx, context.actor, { action: "trigger.removed", summary, projectId });
    });
    context.bus.emit("changed", "triggers");
  },
});

export const fireTrigger = defineOperation({
  permission: "run:start",
  input: namedSchema,
  async run(context, { projectId, id }) {
    const { db, actor, outbox } = context;
    const trigger = await findChangeable(context, projectId, id);
    const { name, userName, isPaused } = trigger;
    if (actor.kind === "user" && !isOwn(context, trigger)) {
      throw new UserError("forbidden", `${name} starts runs as ${userName}. Save it to make it yours.`);
    }
    if (isPaused) throw new UserError("conflict", `${name} is paused.`);
    await db.$transaction(async (tx) => {
      await outbox.store(tx, [startOf(trigger, randomUUID(), `set off by ${actor.name}`)]);
      await recordAudit(tx, actor, { action: "trigger.fired", summary: `Set off the trigger ${name}`, projectId });
    });
    await outbox.flush();
  },
});
