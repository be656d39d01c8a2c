import type { JobSpec } from "@/protocol/job";
import { claimJob, NotQualified } from "../job/claim";
import { finishJob } from "../job/finish";
import type { Lane, TakenTicket } from "../queue/lane";
import type { Services } from "../services";
import type { ConnectedWorker } from "./workers";

const UNDELIVERED = { kind: "fault", code: "interrupted", message: "The worker left before it got the job." } as const;

export interface FreeSlot {
  worker: ConnectedWorker;
  slot: number;
  give(job: JobSpec): void;
}

/** Matches free slots with queued jobs, whenever there is a new one of either. */
export class Dispatcher {
  /** By worker, in the order in which they became free. */
  readonly #free = new Map<string, FreeSlot[]>();
  #running = false;
  #again = false;

  constructor(private readonly services: Services) {
    services.queue.on("added", () => void this.#dispatch());
    services.bus.on("changed", (topic) => topic === "workers" && void this.#dispatch());
  }

  offer(slot: FreeSlot): void {
    const { worker } = slot;
    if (!worker.socket.connected) return;
    this.#free.set(worker.id, [...this.#slotsOf(worker.id).filter((other) => other.slot !== slot.slot), slot]);
    void this.#dispatch();
  }

  withdraw(worker: ConnectedWorker): void {
    const others = this.#slotsOf(worker.id).filter((slot) => slot.worker !== worker);
    if (others.length === 0) this.#free.delete(worker.id);
    else this.#free.set(worker.id, others);
  }

  #slotsOf(workerId: string): FreeSlot[] {
    return this.#free.get(workerId) ?? [];
  }

  async #dispatch(): Promise<void> {
    this.#again = true;
    if (this.#running) return;
    this.#running = true;
    while (this.#again) {
      this.#again = false;
      for (const lane of this.services.queue.lanesWithJobs()) {
        const isServed = await this.#serve(lane).catch((err) => {
          this.services.logger.warn({ err }, "The queue gave no job");
        });
        // Checks that came in meanwhile go first.
        this.#again ||= isServed === true;
        if (isServed) break;
      }
    }
    this.#running = false;
  }

  async #serve(lane: Lane): Promise<boolean> {
    const { workers, logger } = this.services;
    const candidates = workers.qualify(lane.needs).qualified.map(({ id }) => this.#slotsOf(id));
    // The worker with the most room, and there the slot freed last, which has the warmest workspace.
    const slot = candidates.sort((a, b) => b.length - a.length)[0]?.at(-1);
    const taken = slot && (await lane.take());
    if (!taken) return false;
    const slots = this.#slotsOf(slot.worker.id);
    if (slots.includes(slot)) slots.splice(slots.indexOf(slot), 1);
    this.#handOver(slot, taken).catch((err) => logger.warn({ err }, "A job could not be handed over"));
    return true;
  }

  async #handOver(slot: FreeSlot, taken: TakenTicket): Promise<void> {
    const { services } = this;
    let spec: JobSpec | null = null;
    let isStillWanted = false;
    try {
      spec = await claimJob(services, taken, slot.worker.id, slot.slot);
      const lease = spec && services.leases.find(spec.lease);
      if (spec && slot.worker.socket.connected) slot.give(spec);
      else if (lease) await finishJob(services, lease, UNDELIVERED);
    } catch (error) {
      isStillWanted = error instanceof NotQualified;
      if (!isStillWanted) throw error;
    } finally {
      if (!spec) this.offer(slot);
      // The lease in Postgres has taken over. After a failed claim, this lets the reconciler add the job again.
      await taken.done();
    }
    if (isStillWanted) await services.engine.reconcile(taken.runId);
  }
}
