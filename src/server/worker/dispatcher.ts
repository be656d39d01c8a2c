import type { JobSpec } from "@/protocol/worker";
import { claimJob } from "../job/claim";
import { loseJob } from "../job/finish";
import { type JobQueue, queueName } from "../queue/job-queue";
import type { Services } from "../services";
import type { ConnectedWorker } from "./workers";

export interface FreeSlot {
  worker: ConnectedWorker;
  slot: number;
  give(job: JobSpec): void;
}

type Taken = NonNullable<Awaited<ReturnType<JobQueue["take"]>>>;

/** Matches free slots with queued jobs, whenever there is a new one of either. */
export class Dispatcher {
  #free: FreeSlot[] = [];
  #running = false;
  #again = false;
  #turn = 0;

  constructor(private readonly services: Services) {
    services.queue.on("added", () => void this.#dispatch());
    services.bus.on("changed", (topic) => topic === "workers" && void this.#dispatch());
  }

  offer(slot: FreeSlot): void {
    this.#free.push(slot);
    void this.#dispatch();
  }

  withdraw(worker: ConnectedWorker): void {
    this.#free = this.#free.filter((slot) => slot.worker !== worker);
  }

  async #dispatch(): Promise<void> {
    this.#again = true;
    if (this.#running) return;
    this.#running = true;
    try {
      while (this.#again) {
        this.#again = false;
        this.#free = this.#free.filter(({ worker }) => worker.socket.connected);
        // The slot freed last has the warmest workspace.
        for (const slot of this.#free.toReversed()) await this.#serve(slot);
      }
    } catch (error) {
      this.services.logger.warn({ err: error }, "The queue gave no job");
    } finally {
      this.#running = false;
    }
  }

  async #serve(slot: FreeSlot): Promise<void> {
    if (slot.worker.description.diskProblem) return;
    const agents = slot.worker.description.agents.map(({ name }) => name);
    // Checks first, since they land work. The agents' queues take turns.
    const first = this.#turn % agents.length;
    for (const agent of [null, ...agents.slice(first), ...agents.slice(0, first)]) {
      const taken = await this.services.queue.take(queueName(agent));
      if (!taken) continue;
      if (agent !== null) this.#turn = agents.indexOf(agent) + 1;
      this.#free = this.#free.filter((other) => other !== slot);
      this.#handOver(slot, taken).catch((err) => this.services.logger.warn({ err }, "A job could not be handed over"));
      return;
    }
  }

  async #handOver(slot: FreeSlot, taken: Taken): Promise<void> {
    const { services } = this;
    let spec: JobSpec | null = null;
    try {
      spec = await claimJob(services, taken, slot.worker.id, slot.slot);
      const lease = spec && services.leases.find(spec.lease);
      if (spec && slot.worker.socket.connected) slot.give(spec);
      else if (lease) await loseJob(services, lease, "The worker left before it got the job.");
    } finally {
      if (!spec) this.offer(slot);
      // The lease in Postgres has taken over. After a failed claim, this lets the reconciler add the job again.
      await taken.done();
    }
  }
}
