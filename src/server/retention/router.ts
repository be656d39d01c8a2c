import { z } from "zod";
import { beforeAndAfter } from "@/core/before-and-after";
import { recordAudit } from "../audit/record";
import { defineOperation } from "../operation";
import { mutation, query, router } from "../trpc/procedures";
import { RETENTION_KEY as key, readRetention, retentionSchema } from "./policy";
import { pruneOutput } from "./prune";

const getRetention = defineOperation({
  permission: "server:configure",
  input: z.void(),
  run: ({ db }) => readRetention(db),
});

const setRetention = defineOperation({
  permission: "server:configure",
  input: retentionSchema,
  async run(context, value) {
    await context.db.$transaction(async (tx) => {
      const data = beforeAndAfter(await readRetention(tx), value);
      await tx.serverValue.upsert({ where: { key }, create: { key, value }, update: { value } });
      const summary = "Changed for how long output is kept";
      await recordAudit(tx, context.actor, { action: "server.retention_set", summary, data });
    });
    context.bus.emit("changed", "settings");
    pruneOutput(context);
  },
});

export const retentionRouter = router({ get: query(getRetention), set: mutation(setRetention) });
