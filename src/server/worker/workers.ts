import type { Socket } from "socket.io";
import { storableDeep } from "@/core/text";
import { type ServerCalls, type WorkerCalls, type WorkerDescription, workerDescriptionSchema } from "@/protocol/worker";
import { toJson } from "../engine/rows";
import type { Platform } from "../services";
import type { Leases } from "./leases";

export type WorkerSocket = Socket<WorkerCalls, ServerCalls>;

export interface ConnectedWorker {
  id: string;
  socket: WorkerSocket;
  description: WorkerDescription;
}

const DESCRIBE_TIMEOUT_MS = 10_000;

export function hasAgent({ agents }: WorkerDescription, agent: string): boolean {
  return agents.some(({ name }) => name === agent);
}

/** The workers that are connected now. */
export class Workers {
  readonly #connected = new Map<string, ConnectedWorker>();

  constructor(
    private readonly platform: Platform,
    private readonly leases: Leases,
  ) {}

  async join(worker: ConnectedWorker): Promise<void> {
    const earlier = this.#connected.get(worker.id);
    this.#connected.set(worker.id, worker);
    if (earlier && earlier.socket !== worker.socket) earlier.socket.disconnect(true);
    await this.#record(worker);
  }

  async leave(worker: ConnectedWorker): Promise<void> {
    if (this.#connected.get(worker.id) !== worker) return;
    this.#connected.delete(worker.id);
    await this.#record(worker);
  }

  /** Closes a worker's connection. If it is alive after all, it comes back by itself. */
  dismiss(workerId: string): void {
    this.#connected.get(workerId)?.socket.disconnect(true);
  }

  connected(): ConnectedWorker[] {
    return [...this.#connected.values()];
  }

  connectedCount(): number {
    return this.#connected.size;
  }

  /** With null: whether there is any worker. One that is low on disk does not count. */
  has(agent: string | null): boolean {
    return this.connected().some(
      ({ description }) => !description.diskProblem && (agent === null || hasAgent(description, agent)),
    );
  }

  /** Why one of them takes no job. */
  problem(): string | undefined {
    const low = this.connected().find(({ description }) => description.diskProblem)?.description;
    return low && `${low.name}: ${low.diskProblem}`;
  }

  /** A job that misses this goes without the host, and the run's next one has it. */
  allow(runId: string, host: string): void {
    for (const held of this.leases.all().filter((lease) => lease.runId === runId)) {
      this.#connected.get(held.workerId)?.socket.emit("allow", held.lease, host);
    }
  }

  /** A worker that misses this learns it with its next heartbeat. */
  cancel(jobId: string): void {
    const held = this.leases.all().find((lease) => lease.jobId === jobId);
    if (held) this.#connected.get(held.workerId)?.socket.emit("cancel", held.lease);
  }

  /** Has each worker look again at what is installed. One that does not answer keeps its last description. */
  async refresh(): Promise<void> {
    await Promise.allSettled(
      this.connected().map(async (worker) => {
        worker.description = workerDescriptionSchema.parse(
          await worker.socket.timeout(DESCRIBE_TIMEOUT_MS).emitWithAck("describe"),
        );
        await this.#record(worker);
      }),
    );
  }

  async #record({ id, description }: ConnectedWorker): Promise<void> {
    const clean = storableDeep(description);
    const data = { name: clean.name, description: toJson(clean), lastSeenAt: new Date() };
    await this.platform.db.worker.upsert({ where: { id }, create: { id, ...data }, update: data });
    this.platform.bus.emit("changed", "workers");
  }
}
