import { z } from "zod";
import { beforeAndAfter } from "@/core/before-and-after";
import { UserError } from "@/core/errors";
import { CHANNEL_KINDS, CHANNEL_LABELS, type ChannelKind } from "@/core/notify/channels";
import { recordAudit } from "../audit/record";
import { tokenIdOf } from "../auth/actor";
import type { Channel } from "../database/generated/client";
import { type Context, defineOperation } from "../operation";
import { RefusedAddress, vetAddress } from "../outbox/guard";
import { newWebhookSecret } from "../outbox/signature";
import { accountOf } from "./account";
import { findAddressProblem } from "./destination";
import { interestsSchema, requireProjects } from "./interests";
import { NO_MAIL_SERVER, readMailServer } from "./mail";

const MAX_CHANNELS = 50;

export const idSchema = z.object({ id: z.string() });
const choiceSchema = interestsSchema.extend({ name: z.string().trim().max(60).default("") });

const describe = ({ id, name, kind, target, projectIds, topics }: Channel) => ({
  ...{ id, name, target, projectIds, topics },
  kind: kind as ChannelKind,
});

export async function findOwn(context: Context, id: string): Promise<Channel> {
  const channel = await context.db.channel.findFirst({ where: { id, userId: await accountOf(context) } });
  if (!channel) throw new UserError("not_found", "You have no such channel.");
  return channel;
}

async function checkAddress(context: Context, kind: ChannelKind, address: string): Promise<void> {
  const problem = findAddressProblem(kind, address);
  if (problem) throw new UserError("bad_input", problem);
  if (kind === "email") {
    if (!(await readMailServer(context))) throw new UserError("conflict", NO_MAIL_SERVER);
    return;
  }
  // A name that does not resolve now may do so later, and each delivery checks again.
  await vetAddress(context.db, address).catch((error) => {
    if (error instanceof RefusedAddress) throw new UserError("bad_input", error.message);
  });
}

export const listChannels = defineOperation({
  permission: "account:manage",
  input: z.void(),
  async run(context) {
    const where = { userId: await accountOf(context) };
    return (await context.db.channel.findMany({ where, orderBy: { createdAt: "asc" } })).map(describe);
  },
});

/** A webhook's secret is in the answer, this once. */
export const addChannel = defineOperation({
  permission: "account:manage",
  input: choiceSchema.extend({
    kind: z.enum(CHANNEL_KINDS),
    address: z.string().trim().max(2_000),
    token: z
      .string()
      .trim()
      .regex(/^[!-~]{0,500}$/, "A token is one word")
      .optional(),
  }),
  async run(context, { kind, address, token, name, ...choice }) {
    const { db, vault, actor, bus } = context;
    const userId = await accountOf(context);
    if (token && kind !== "ntfy") throw new UserError("bad_input", "Only ntfy takes a token.");
    if ((await db.channel.count({ where: { userId } })) >= MAX_CHANNELS) {
      throw new UserError("bad_input", `A person has ${MAX_CHANNELS} channels at most.`);
    }
    await requireProjects(context, choice.projectIds);
    await checkAddress(context, kind, address);
    const secret = kind === "webhook" ? newWebhookSecret() : null;
    const sealed = vault.seal(JSON.stringify({ kind, address, secret: secret ?? token }));
    const target = kind === "email" ? address : new URL(address).host;
    const channel = await db.$transaction(async (tx) => {
      const summary = `Added a channel for notifications: ${CHANNEL_LABELS[kind]}, ${target}`;
      await recordAudit(tx, actor, { action: "notify.channel_added", summary, data: choice });
      return tx.channel.create({
        data: {
          ...choice,
          name: name || CHANNEL_LABELS[kind],
          userId,
          tokenId: tokenIdOf(actor),
          kind,
          sealed,
          target,
        },
      });
    });
    bus.emit("changed", "deliveries");
    return { ...describe(channel), secret };
  },
});

export const editChannel = defineOperation({
  permission: "account:manage",
  input: choiceSchema.extend(idSchema.shape),
  async run(context, { id, ...choice }) {
    const { name, projectIds, topics } = await findOwn(context, id);
    await requireProjects(context, choice.projectIds, projectIds);
    const data = { ...choice, name: choice.name || name };
    await context.db.$transaction(async (tx) => {
      await tx.channel.update({ where: { id }, data });
      await recordAudit(tx, context.actor, {
        action: "notify.channel_changed",
        summary: `Changed the channel ${name}`,
        data: beforeAndAfter({ name, projectIds, topics }, data),
      });
    });
    context.bus.emit("changed", "deliveries");
  },
});

export const removeChannel = defineOperation({
  permission: "account:manage",
  input: idSchema,
  async run(context, { id }) {
    const { name } = await findOwn(context, id);
    await context.db.$transaction(async (tx) => {
      await tx.channel.deleteMany({ where: { id } });
      await recordAudit(tx, context.actor, {
        action: "notify.channel_removed",
        summary: `Removed the channel ${name}`,
      });
    });
    context.bus.emit("changed", "deliveries");
  },
});
