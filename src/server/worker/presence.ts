import type { z } from "zod";
import type { Bookkeeping } from "@/core/engine/state";
import { UserError } from "@/core/errors";
import { packageVersion } from "@/node/package";
import { helloSchema, type LeaseNews, PROTOCOL_VERSION } from "@/protocol/worker";
import { fromJson } from "../engine/rows";
import { loseJob } from "../job/finish";
import { parseInput } from "../operation";
import type { Services } from "../services";
import { findGrant, type Grant, OWN_GRANT, workerIdOf } from "../worker-token/grant";
import { endForbiddenJobs, expelWorkers } from "./expel";
import type { ConnectedWorker, WorkerSocket } from "./workers";

const PING_TIMEOUT_MS = 10_000;

async function grantOf({ db }: Services, socket: WorkerSocket): Promise<Grant> {
  if (socket.data.actor.id === OWN_GRANT.id) return OWN_GRANT;
  const grant = await findGrant(db, String(socket.handshake.auth.token));
  if (!grant) throw new UserError("unauthenticated", "Its token is no longer valid.");
  return grant;
}

/** A token may run out while its worker is connected. Answers with what it allows now, or null if it has. */
export function recheckToken(services: Services, worker: ConnectedWorker): Promise<Grant | null> {
  return grantOf(services, worker.socket).catch(async (error) => {
    if (!(error instanceof UserError)) throw error;
    await expelWorkers(services, [worker.id], error.message);
    return null;
  });
}

/** On the server's own clock, so that it does not depend on what the worker chooses to send. */
export function watchOver(services: Services, worker: ConnectedWorker, intervalMs: number): void {
  if (!worker.socket.connected) return;
  const timer = setInterval(() => {
    measureLatency(worker);
    recheckToken(services, worker).catch((err) => services.logger.debug({ err }, "A worker's token was not checked"));
  }, intervalMs).unref();
  worker.socket.once("disconnect", () => clearInterval(timer));
}

function measureLatency(worker: ConnectedWorker): void {
  const sentAt = performance.now();
  worker.socket.timeout(PING_TIMEOUT_MS).emit("ping", (error) => {
    worker.latencyMs = error ? null : performance.now() - sentAt;
  });
}

export async function renewLeases({ leases, db }: Services, workerId: string, named: string[]): Promise<LeaseNews> {
  const held = named.flatMap((name) => leases.find(name) ?? []).filter((lease) => lease.workerId === workerId);
  const stale = named.filter((name) => leases.find(name)?.workerId !== workerId);
  if (held.length === 0) return { stale, cancelled: [] };
  await leases.renew(held);
  const runs = await db.run.findMany({
    where: { id: { in: held.map(({ runId }) => runId) } },
    select: { engine: true },
  });
  const jobs = runs.flatMap(({ engine }) => fromJson<Bookkeeping>(engine).jobs).filter((job) => job.cancelled);
  const cancelled = held.filter(({ jobId }) => jobs.some((job) => job.id === jobId));
  return { stale, cancelled: cancelled.map(({ lease }) => lease) };
}

/** All that two versions are sure to have in common. */
export const greetingSchema = helloSchema.pick({ protocolVersion: true }).loose();

export async function readHello(services: Services, socket: WorkerSocket, greeting: z.infer<typeof greetingSchema>) {
  if (greeting.protocolVersion !== PROTOCOL_VERSION) {
    const versions = `It speaks protocol ${greeting.protocolVersion}, and the server ${PROTOCOL_VERSION}.`;
    throw new UserError("bad_input", `${versions} Install the server's version of ralph-fleet, ${packageVersion()}.`);
  }
  const { key, description, leases, isLeaving, vitals } = parseInput(helloSchema, greeting);
  const grant = await grantOf(services, socket);
  const id = workerIdOf(grant.id, key);
  const worker: ConnectedWorker = {
    id,
    socket,
    description,
    grant,
    mode: "active",
    isLeaving,
    vitals,
    latencyMs: null,
  };
  return { worker, named: leases };
}

/** Takes the worker in, and ends the jobs that it no longer has or may no longer have. */
export async function welcome(services: Services, worker: ConnectedWorker, named: string[]): Promise<void> {
  const { leases, workers, queue } = services;
  await workers.join(worker);
  // A revocation or a new limit during the hello did not find this worker yet.
  worker.grant = (await recheckToken(services, worker)) ?? worker.grant;
  for (const lease of leases.all().filter(({ workerId }) => workerId === worker.id)) {
    if (!named.includes(lease.lease)) await loseJob(services, lease, "The worker restarted.");
  }
  await endForbiddenJobs(services, worker.id, worker.grant);
  if (worker.mode === "paused") worker.socket.emit("handBack");
  measureLatency(worker);
  for (const agent of [null, ...worker.description.agents.map(({ name }) => name)])
    queue.prepare({ agent, labels: [], sandbox: true, workerId: null, projectId: null });
}
