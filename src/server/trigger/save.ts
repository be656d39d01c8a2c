import { z } from "zod";
import { UserError } from "@/core/errors";
import { checkSchedule } from "@/core/schedule";
import { startRunSchema } from "@/protocol/inputs";
import { recordAudit } from "../audit/record";
import { type Actor, grantsOf, tokenIdOf } from "../auth/actor";
import { toJson } from "../engine/rows";
import { type Context, defineOperation, parseInput } from "../operation";
import { newWebhookSecret } from "../outbox/signature";
import { prepareRun } from "../run/prepare";
import { runRequestSchema } from "./fields";
import { findChangeable, webhookUrl } from "./manage";
import { findStarter, hasLostToken } from "./start";

const MAX_TRIGGERS = 100;

const starterOf = (actor: Actor) => ({ userId: actor.id, userName: actor.name, tokenId: tokenIdOf(actor) });

/** A mistake shows now, and not at night. A branch that is busy and a tracker that is empty are no mistakes. */
async function tryOut(context: Context, projectId: string, request: z.infer<typeof runRequestSchema>): Promise<void> {
  if (request.prds.some((prd) => "tracker" in prd)) return;
  const actor = await findStarter(context, { projectId, ...starterOf(context.actor) });
  await prepareRun({ ...context, actor }, parseInput(startRunSchema, { ...request, projectId })).catch((error) => {
    if (!(error instanceof UserError && error.code === "conflict")) throw error;
  });
}

/** With `id` it changes one. Its runs are from then on those of whoever saved it. */
export const saveTrigger = defineOperation({
  permission: "run:start",
  input: z.object({
    projectId: z.string(),
    id: z.string().optional(),
    name: z.string().trim().min(1).max(60),
    /** Null: a signed webhook starts it. */
    schedule: z.object({ cron: z.string().trim().max(200), timeZone: z.string().trim().max(100) }).nullable(),
    request: runRequestSchema,
    newSecret: z.boolean().default(false),
  }),
  async run(context, { projectId, id, name, schedule, request, newSecret }) {
    const { db, actor, vault, bus } = context;
    if (grantsOf(actor).scope !== "full") {
      throw new UserError(
        "forbidden",
        'A trigger acts with all of your rights in its project, so it takes a token with the scope "full".',
      );
    }
    if (schedule) checkSchedule(schedule, Date.now());
    const before = id === undefined ? null : await findChangeable(context, projectId, id);
    const others = await db.trigger.findMany({ where: { projectId, id: { not: id ?? "" } }, select: { name: true } });
    if (others.some((other) => other.name === name))
      throw new UserError("conflict", `There is a trigger named ${name}.`);
    if (others.length >= MAX_TRIGGERS)
      throw new UserError("bad_input", `A project has ${MAX_TRIGGERS} triggers at most.`);
    await tryOut(context, projectId, request);

    // Whoever knows the secret starts runs as its owner, so a new owner gets a new one. So does one that a
    // token has seen which no longer counts.
    const isStillTheirs = before?.userId === actor.id && !(await hasLostToken(db, before));
    const kept = !newSecret && isStillTheirs ? before.sealedSecret : null;
    const secret = schedule || kept ? null : newWebhookSecret();
    const after = {
      name,
      cron: schedule?.cron ?? null,
      timeZone: schedule?.timeZone ?? null,
      request: toJson(request),
    };
    const data = {
      ...{ ...after, projectId, ...starterOf(actor), firedUntil: new Date() },
      sealedSecret: schedule ? null : secret ? vault.seal(secret) : kept,
    };
    const saved = await db.$transaction(async (tx) => {
      const was = before && {
        name: before.name,
        cron: before.cron,
        timeZone: before.timeZone,
        request: before.request,
      };
      await recordAudit(tx, actor, {
        action: "trigger.saved",
        summary: `${before ? "Changed" : "Added"} the trigger ${name}${before && secret ? ", with a new secret" : ""}`,
        projectId,
        data: { before: was, after },
      });
      return before ? tx.trigger.update({ where: { id }, data }) : tx.trigger.create({ data });
    });
    bus.emit("changed", "triggers");
    return { id: saved.id, url: webhookUrl(context, saved), secret };
  },
});
