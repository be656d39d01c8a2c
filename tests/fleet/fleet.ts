import { afterAll, afterEach, beforeAll } from "vitest";
import { isAtRest } from "@/core/statuses";
import { startServer, waitFor } from "../support";
import { startWorker } from "../support/worker";

/** A server without a worker of its own, for the tests of one file. Each leaves it without runs and tokens. */
export function shareFleet() {
  const fleet = {
    server: null,
    api: null,
    listed: async (name) =>
      (await fleet.api.worker.list.query({})).find(({ description }) => description.name === name),
    /** With a token of the same name. */
    async join(name, { projects = [], flags = [] } = {}) {
      const { secret } = await fleet.api.workerToken.create.mutate({ name, projects });
      const worker = startWorker(fleet.server, { token: secret, flags: ["--name", name, ...flags] });
      await worker.connected();
      return { ...worker, secret, id: (await fleet.listed(name)).id };
    },
  };
  beforeAll(async () => {
    fleet.server = await startServer({ slots: 0 });
    fleet.api = fleet.server.api;
  });
  afterEach(async () => {
    const { api } = fleet;
    for (const { id, status } of (await api.run.list.query({ limit: 100 })).runs)
      if (!isAtRest(status)) await api.run.stop.mutate({ run: id, force: true });
    for (const { id } of await api.workerToken.list.query()) await api.workerToken.revoke.mutate({ token: id });
  });
  afterAll(() => fleet.server?.stop());
  return fleet;
}

export const waitsBecause = (scenario, reason) =>
  waitFor(async () => (await scenario.get()).run.reason?.includes(reason), { intervalMs: 100 });
