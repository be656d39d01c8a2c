import { z } from "zod";
import type { WorkerDescription } from "@/protocol/worker";
import { fromJson } from "../engine/rows";
import { defineOperation } from "../operation";

export const listWorkers = defineOperation({
  permission: "read",
  input: z.object({ refresh: z.boolean().optional() }).optional(),
  async run({ db, workers }, input) {
    if (input?.refresh) await workers.refresh();
    const connected = new Set(workers.connected().map(({ id }) => id));
    return (await db.worker.findMany({ orderBy: { name: "asc" } })).map(({ id, lastSeenAt, description }) => ({
      id,
      connected: connected.has(id),
      lastSeenAt: connected.has(id) ? Date.now() : lastSeenAt.getTime(),
      description: fromJson<WorkerDescription>(description),
    }));
  },
});
