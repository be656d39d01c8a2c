import { z } from "zod";
import { beforeAndAfter } from "@/core/before-and-after";
import { allowedHostSchema } from "@/core/network/settings";
import { recordAudit } from "../audit/record";
import { defineOperation } from "../operation";
import { PRIVATE_HOSTS_KEY, readPrivateHosts } from "../outbox/guard";
import { MAIL_KEY, mailServerSchema, readMailServer } from "./mail";

function withoutPassword(server: z.infer<typeof mailServerSchema> | null) {
  if (!server) return null;
  const { password, ...rest } = server;
  return rest;
}

export const getServerSettings = defineOperation({
  permission: "server:configure",
  input: z.void(),
  run: async (context) => ({
    privateHosts: await readPrivateHosts(context.db),
    mail: withoutPassword(await readMailServer(context)),
  }),
});

export const allowPrivateHosts = defineOperation({
  permission: "server:configure",
  input: z.object({ hosts: z.array(allowedHostSchema).max(200) }),
  async run({ db, actor, bus }, { hosts: value }) {
    const key = PRIVATE_HOSTS_KEY;
    await db.$transaction(async (tx) => {
      const data = beforeAndAfter({ hosts: await readPrivateHosts(tx) }, { hosts: value });
      await tx.serverValue.upsert({ where: { key }, create: { key, value }, update: { value } });
      const summary = "Changed which private addresses the server may call";
      await recordAudit(tx, actor, { action: "server.private_hosts_set", summary, data });
    });
    bus.emit("changed", "deliveries");
  },
});

/** Null removes it. A password that is left out is kept, but never for another host. */
export const setMailServer = defineOperation({
  permission: "server:configure",
  input: z.object({ mail: mailServerSchema.nullable() }),
  async run(context, { mail }) {
    const { db, vault, actor, bus } = context;
    const before = await readMailServer(context);
    const password = mail?.password ?? (before?.host === mail?.host ? before?.password : undefined);
    await db.$transaction(async (tx) => {
      await tx.serverValue.deleteMany({ where: { key: MAIL_KEY } });
      if (mail) {
        const value = vault.seal(JSON.stringify({ ...mail, password }));
        await tx.serverValue.create({ data: { key: MAIL_KEY, value } });
      }
      await recordAudit(tx, actor, {
        action: "server.mail_set",
        summary: mail ? `Set the mail server to ${mail.host}` : "Removed the mail server",
        data: { before: withoutPassword(before), after: withoutPassword(mail) },
      });
    });
    bus.emit("changed", "deliveries");
  },
});
