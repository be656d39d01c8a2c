import { z } from "zod";
import { packageVersion } from "@/node/package";
import { setupLink } from "../account/first-admin";
import { defineOperation } from "../operation";
import { probeDatabase, probeQueue } from "./probes";

export const getStatus = defineOperation({
  permission: "read",
  input: z.void(),
  async run(context) {
    const { config, actor, workers } = context;
    const [database, queue] = await Promise.all([probeDatabase(context), probeQueue(context)]);
    return {
      version: packageVersion(),
      newerVersion: context.newerRelease(),
      nodeVersion: process.versions.node,
      publicUrl: config.publicUrl,
      database: { kind: config.databaseUrl ? ("external" as const) : ("embedded" as const), ...database },
      queue: { kind: config.redisUrl ? ("redis" as const) : ("postgres" as const), ...queue },
      isWorkerAsleep: context.ownWorker.isAsleep(),
      connectedWorkers: workers.connectedCount(),
      /** The link that creates the first account, while there is none. */
      setupUrl: actor.kind === "owner" && !database.problem ? await setupLink(context) : null,
    };
  },
});
