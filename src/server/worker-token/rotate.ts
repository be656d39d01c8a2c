import { z } from "zod";
import { formatDuration } from "@/core/format";
import { DAY_MS } from "@/core/time";
import { recordAudit } from "../audit/record";
import { defineOperation } from "../operation";
import { recheckToken } from "../worker/presence";
import { findToken, reveal, tokenInputSchema } from "./fields";
import { newSecret } from "./grant";

const graceSchema = z
  .int()
  .min(0)
  .max(30 * DAY_MS, "The old secret may last 30 days at most");

/** The workers keep their ids and their jobs. One that still has the old secret after `graceMs` is ended. */
export const rotateWorkerToken = defineOperation({
  permission: "server:configure",
  input: tokenInputSchema.extend({ graceMs: graceSchema.default(DAY_MS) }),
  async run(context, { graceMs, ...input }) {
    const { db, config, workers, bus, actor } = context;
    const token = await findToken(db, input.token);
    const { secret, hash } = newSecret();
    const previousUntil = new Date(Date.now() + graceMs);
    await db.$transaction(async (tx) => {
      await tx.workerToken.update({ where: { id: token.id }, data: { hash, previousHash: token.hash, previousUntil } });
      await recordAudit(tx, actor, {
        action: "worker_token.rotated",
        summary: `Rotated the worker token ${token.name}; the old secret lasts ${formatDuration(graceMs)}`,
        data: { tokenId: token.id },
      });
    });
    for (const worker of workers.connected()) if (worker.grant.id === token.id) await recheckToken(context, worker);
    bus.emit("changed", "workers");
    return reveal(config, token, secret);
  },
});
