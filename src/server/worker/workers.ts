import type { Socket } from "socket.io";
import { UserError } from "@/core/errors";
import type { ProjectNeeds } from "@/core/fleet/needs";
import { type Offer, qualify } from "@/core/fleet/qualify";
import { storableDeep } from "@/core/text";
import type { Vitals, WorkerMode } from "@/protocol/fleet";
import { type ServerCalls, type WorkerCalls, type WorkerDescription, workerDescriptionSchema } from "@/protocol/worker";
import { toJson } from "../engine/rows";
import type { Platform } from "../services";
import { type Grant, OWN_GRANT } from "../worker-token/grant";
import { whyRemoved } from "./expel";
import { REMOVED } from "./find";
import type { Leases } from "./leases";

export type WorkerSocket = Socket<WorkerCalls, ServerCalls>;

export interface ConnectedWorker {
  id: string;
  socket: WorkerSocket;
  description: WorkerDescription;
  grant: Grant;
  mode: WorkerMode;
  /** It was told to end on its own machine, and finishes its jobs first. */
  isLeaving: boolean;
  vitals: Vitals;
  latencyMs: number | null;
}

const DESCRIBE_TIMEOUT_MS = 10_000;

export function hasAgent({ agents }: WorkerDescription, agent: string): boolean {
  return agents.some(({ name }) => name === agent);
}

function hindranceOf({ description: { name, diskProblem }, mode, isLeaving }: ConnectedWorker): string | null {
  if (isLeaving) return `The worker ${name} is shutting down.`;
  if (mode !== "active")
    return `The worker ${name} is ${mode === "paused" ? mode : "drained"}, and takes no job until it is resumed.`;
  return diskProblem ? `${name}: ${diskProblem}` : null;
}

function offerOf(worker: ConnectedWorker): Offer {
  const { agents, labels, sandboxProblem } = worker.description;
  return {
    id: worker.id,
    agents: agents.map(({ name }) => name),
    labels,
    projectIds: worker.grant.projectIds,
    hasSandbox: sandboxProblem === null,
    hindrance: hindranceOf(worker),
  };
}

/** The workers that are connected now. */
export class Workers {
  readonly #connected = new Map<string, ConnectedWorker>();

  constructor(
    private readonly platform: Platform,
    private readonly leases: Leases,
  ) {}

  /** Gives the worker the mode that it had when it was last here. */
  async join(worker: ConnectedWorker): Promise<void> {
    const { id, grant } = worker;
    const data = this.#rowOf(worker);
    const create = { id, tokenId: grant === OWN_GRANT ? null : grant.id, ...data };
    const { mode } = await this.platform.db.worker.upsert({ where: { id }, create, update: data });
    if (mode === REMOVED) throw new UserError("unauthenticated", whyRemoved(id, data.name));
    worker.mode = mode as WorkerMode;
    if (!worker.socket.connected) return;
    const earlier = this.#connected.get(id);
    this.#connected.set(id, worker);
    if (earlier && earlier.socket !== worker.socket) earlier.socket.disconnect(true);
    this.platform.bus.emit("changed", "workers");
  }

  async leave(worker: ConnectedWorker): Promise<void> {
    if (this.#connected.get(worker.id) !== worker) return;
    this.#connected.delete(worker.id);
    await this.#record(worker);
  }

  /** Closes a worker's connection. If it is alive after all, it comes back by itself. */
  dismiss(workerId: string): void {
    this.find(workerId)?.socket.disconnect(true);
  }

  /** Tells a worker why it has to end, and closes its connection. */
  expel(workerId: string, reason: string): void {
    this.find(workerId)?.socket.emit("expelled", reason);
    this.dismiss(workerId);
  }

  find(workerId: string): ConnectedWorker | undefined {
    return this.#connected.get(workerId);
  }

  connected(): ConnectedWorker[] {
    return [...this.#connected.values()];
  }

  connectedCount(): number {
    return this.#connected.size;
  }

  /** Whether a connected worker has the agent, free or not. With null: whether there is any worker. */
  has(agent: string | null): boolean {
    return this.connected().some(({ description }) => agent === null || hasAgent(description, agent));
  }

  qualify(needs: ProjectNeeds): ReturnType<typeof qualify> {
    return qualify(this.connected().map(offerOf), needs);
  }

  /** A project has queues of its own only while a worker is limited to it, so that the others' runs share the slots fairly. */
  queueProjectOf(projectId: string): string | null {
    return this.connected().some(({ grant }) => grant.projectIds.includes(projectId)) ? projectId : null;
  }

  /** A job that misses this goes without the host, and the run's next one has it. */
  allow(runId: string, host: string): void {
    for (const held of this.leases.all().filter((lease) => lease.runId === runId)) {
      this.find(held.workerId)?.socket.emit("allow", held.lease, host);
    }
  }

  /** A worker that misses this learns it with its next heartbeat. */
  cancel(jobId: string): void {
    const held = this.leases.all().find((lease) => lease.jobId === jobId);
    if (held) this.find(held.workerId)?.socket.emit("cancel", held.lease);
  }

  /** Has workers look again at what is installed. One that does not answer keeps its last description. */
  async refresh(workers = this.connected()): Promise<void> {
    await Promise.allSettled(
      workers.map(async (worker) => {
        worker.description = workerDescriptionSchema.parse(
          await worker.socket.timeout(DESCRIBE_TIMEOUT_MS).emitWithAck("describe"),
        );
        await this.#record(worker);
      }),
    );
  }

  #rowOf({ description }: ConnectedWorker) {
    const clean = storableDeep(description);
    return { name: clean.name, description: toJson(clean), lastSeenAt: new Date() };
  }

  /** It never makes a row, as the worker may have been deleted with its token. */
  async #record(worker: ConnectedWorker): Promise<void> {
    const { db, bus } = this.platform;
    await db.worker
      .updateMany({ where: { id: worker.id }, data: this.#rowOf(worker) })
      .finally(() => bus.emit("changed", "workers"));
  }
}
