import type { Namespace } from "socket.io";
import { z } from "zod";
import type { Bookkeeping } from "@/core/engine/state";
import { UserError } from "@/core/errors";
import { blockedSchema } from "@/protocol/confinement";
import {
  appendLogSchema,
  claimSchema,
  finishSchema,
  heartbeatSchema,
  helloSchema,
  type JobSpec,
  type LeaseNews,
  PROTOCOL_VERSION,
  type Reply,
} from "@/protocol/worker";
import { fromJson } from "../engine/rows";
import { finishJob, loseJob } from "../job/finish";
import { appendLog } from "../log/append";
import { recordBlocked } from "../network/blocked";
import { hasForwardTurn } from "../network/forward-turn";
import { parseInput } from "../operation";
import type { Services } from "../services";
import { Dispatcher } from "./dispatcher";
import type { Lease } from "./leases";
import type { ConnectedWorker, WorkerSocket } from "./workers";

const HEARTBEATS_PER_LEASE = 6;

async function renewLeases({ leases, db }: Services, workerId: string, named: string[]): Promise<LeaseNews> {
  const held = leases.all().filter((lease) => lease.workerId === workerId && named.includes(lease.lease));
  const stale = named.filter((name) => !held.some(({ lease }) => lease === name));
  if (held.length === 0) return { stale, cancelled: [] };
  await leases.renew(held);
  const runs = await db.run.findMany({
    where: { id: { in: held.map(({ runId }) => runId) } },
    select: { engine: true },
  });
  const jobs = runs.flatMap(({ engine }) => fromJson<Bookkeeping>(engine).jobs);
  const cancelled = held.filter(({ jobId }) => jobs.some((job) => job.id === jobId && job.cancelled));
  return { stale, cancelled: cancelled.map(({ lease }) => lease) };
}

function serveWorker(socket: WorkerSocket, services: Services, dispatcher: Dispatcher): void {
  const { leases, workers, logger, db } = services;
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

  function handler<Schema extends z.ZodType, Value>(
    schema: Schema,
    handle: (input: z.output<Schema>) => Promise<Value>,
  ) {
    return async (input: unknown, acknowledge: (reply: Reply<Value>) => void) => {
      if (typeof acknowledge !== "function") return;
      try {
        acknowledge({ ok: true, value: await handle(parseInput(schema, input)) });
      } catch (error) {
        if (error instanceof UserError) {
          acknowledge({ ok: false, error: error.code === "conflict" ? "stale" : "refused", message: error.message });
        } else {
          logger.error({ err: error }, "A worker's call failed");
          acknowledge({ ok: false, error: "failed", message: "The server could not store that." });
        }
      }
    };
  }

  socket.on(
    "hello",
    handler(helloSchema.pick({ protocolVersion: true }).loose(), async (greeting) => {
      if (greeting.protocolVersion !== PROTOCOL_VERSION) {
        throw new UserError(
          "bad_input",
          "This worker and the server are different versions of ralph-fleet. Install the same one.",
        );
      }
      const { workerId, description, leases: named } = parseInput(helloSchema, greeting);
      const gone = leases.all().filter((lease) => lease.workerId === workerId && !named.includes(lease.lease));
      self = { id: workerId, socket, description };
      await workers.join(self);
      for (const lease of gone) await loseJob(services, lease, "The worker restarted.");
      return {
        ...(await renewLeases(services, workerId, named)),
        heartbeatMs: services.config.leaseMs / HEARTBEATS_PER_LEASE,
      };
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
      dispatcher.withdraw(introduced());
      return null;
    }),
  );
  socket.on(
    "heartbeat",
    handler(heartbeatSchema, (input) => renewLeases(services, introduced().id, input.leases)),
  );
  socket.on(
    "appendLog",
    handler(appendLogSchema, async ({ lease, chunks }) => {
      await appendLog(services, held(lease).jobId, chunks);
      return null;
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
    "changed",
    handler(z.null(), async () => {
      await workers.refresh();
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
    if (self) workers.leave(self).catch((err) => logger.debug({ err }, "A worker's leaving was not stored"));
  });
}

/** The caller has authenticated the namespace's sockets as workers. */
export function attachWorkerGateway(namespace: Namespace, services: Services): void {
  const dispatcher = new Dispatcher(services);
  namespace.on("connection", (socket) => serveWorker(socket, services, dispatcher));
}
