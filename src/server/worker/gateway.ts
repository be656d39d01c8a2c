import type { Namespace } from "socket.io";
import { z } from "zod";
import { UserError } from "@/core/errors";
import { blockedSchema } from "@/protocol/confinement";
import type { JobSpec } from "@/protocol/job";
import { appendLogsSchema, claimSchema, finishSchema, heartbeatSchema, pricesRequestSchema } from "@/protocol/worker";
import { finishJob } from "../job/finish";
import { LogWriter } from "../log/writer";
import { recordBlocked } from "../network/blocked";
import { hasForwardTurn } from "../network/forward-turn";
import type { Services } from "../services";
import { callHandlers } from "./call-handler";
import { Dispatcher } from "./dispatcher";
import type { Lease } from "./leases";
import { greetingSchema, readHello, renewLeases, watchOver, welcome } from "./presence";
import type { ConnectedWorker, WorkerSocket } from "./workers";

const HEARTBEATS_PER_LEASE = 6;

function serveWorker(socket: WorkerSocket, services: Services, dispatcher: Dispatcher, writer: LogWriter): void {
  const { leases, workers, logger, db } = services;
  const handler = callHandlers(logger);
  let self: ConnectedWorker | null = null;

  function introduced(): ConnectedWorker {
    if (!self) throw new UserError("bad_input", "Say hello first.");
    return self;
  }

  function held(name: string): Lease {
    const lease = leases.find(name);
    if (lease?.workerId !== introduced().id) throw new UserError("conflict", "This worker no longer holds that job.");
    return lease;
  }

  socket.on(
    "hello",
    handler(greetingSchema, async (greeting) => {
      const { worker, named } = await readHello(services, socket, greeting);
      if (self && self.id !== worker.id) throw new UserError("bad_input", "A connection serves one worker.");
      const heartbeatMs = services.config.leaseMs / HEARTBEATS_PER_LEASE;
      if (!self) watchOver(services, worker, heartbeatMs);
      self ??= worker;
      await welcome(services, self, named);
      return { ...(await renewLeases(services, self.id, named)), heartbeatMs };
    }),
  );
  socket.on(
    "claim",
    handler(
      claimSchema,
      ({ slot }) => new Promise<JobSpec>((give) => dispatcher.offer({ worker: introduced(), slot, give })),
    ),
  );
  socket.on(
    "withdraw",
    handler(z.null(), async () => {
      introduced().isLeaving = true;
      dispatcher.withdraw(introduced());
      services.bus.emit("changed", "workers");
      return null;
    }),
  );
  socket.on(
    "heartbeat",
    handler(heartbeatSchema, (input) => {
      introduced().vitals = input.vitals;
      for (const [name, spending] of Object.entries(input.spending)) {
        const lease = leases.find(name);
        if (lease?.workerId === introduced().id) lease.spending = spending;
      }
      return renewLeases(services, introduced().id, input.leases);
    }),
  );
  socket.on(
    "appendLogs",
    handler(appendLogsSchema, async ({ logs, bytes }) => {
      const { id } = introduced();
      const stale: string[] = [];
      let end = 0;
      const stored = logs.map(({ lease: name, chunks: heads }) => {
        const chunks = heads.map(({ size, ...head }) => {
          end += size;
          return { ...head, bytes: bytes.subarray(end - size, end) };
        });
        const lease = leases.find(name);
        return lease?.workerId === id ? writer.append(lease.jobId, chunks) : stale.push(name);
      });
      await Promise.all(stored);
      return { stale };
    }),
  );
  socket.on(
    "blocked",
    handler(blockedSchema, async ({ lease, ...blocked }) => {
      await recordBlocked(services, held(lease), blocked);
      return null;
    }),
  );
  socket.on(
    "hasForwardTurn",
    handler(finishSchema.pick({ lease: true }), ({ lease }) => hasForwardTurn(services, held(lease))),
  );
  socket.on(
    "prices",
    handler(pricesRequestSchema, ({ lease, model }) => {
      held(lease);
      return services.accounting.prices.of(model);
    }),
  );
  socket.on(
    "changed",
    handler(z.null(), async () => {
      await workers.refresh([introduced()]);
      return null;
    }),
  );
  socket.on(
    "finish",
    handler(finishSchema, async ({ lease, result }) => {
      const isRepeat =
        !leases.find(lease) && (await db.job.count({ where: { lease, status: { in: ["finished", "cancelled"] } } }));
      if (!isRepeat) await finishJob(services, held(lease), result);
      return null;
    }),
  );
  socket.on("disconnect", () => {
    if (!self) return;
    dispatcher.withdraw(self);
    workers.leave(self).catch((err) => logger.debug({ err }, "A worker's leaving was not stored"));
  });
}

/** The caller has authenticated the namespace's sockets as workers. */
export function attachWorkerGateway(namespace: Namespace, services: Services): void {
  const dispatcher = new Dispatcher(services);
  const writer = new LogWriter(services);
  namespace.on("connection", (socket) => serveWorker(socket, services, dispatcher, writer));
}
