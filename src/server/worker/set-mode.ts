import type { WorkerMode } from "@/protocol/fleet";
import { recordAudit } from "../audit/record";
import { defineOperation } from "../operation";
import { findWorker, workerInputSchema } from "./find";

function defineModeChange(mode: WorkerMode, verb: string) {
  return defineOperation({
    permission: "server:configure",
    input: workerInputSchema,
    async run({ db, workers, bus, actor }, input) {
      const { id, name, mode: before } = await findWorker(db, input.worker);
      await db.$transaction(async (tx) => {
        await tx.worker.update({ where: { id }, data: { mode } });
        await recordAudit(tx, actor, {
          action: `worker.${verb.toLowerCase()}`,
          summary: `${verb} the worker ${name}`,
          data: { workerId: id, before, after: mode },
        });
      });
      const connected = workers.find(id);
      if (connected) connected.mode = mode;
      if (mode === "paused") connected?.socket.emit("handBack");
      bus.emit("changed", "workers");
      return { id, name };
    },
  });
}

export const drainWorker = defineModeChange("draining", "Drained");
export const pauseWorker = defineModeChange("paused", "Paused");
export const resumeWorker = defineModeChange("active", "Resumed");
