import type { Queue } from "bullmq";
import type { Transaction } from "../database/client";
import type { Delivery } from "../database/generated/client";
import { KeyedLock } from "../keyed-lock";
import type { Services } from "../services";
import { attempt } from "./attempt";
import type { DeliveryKind, NewDelivery } from "./delivery";

const AT_ONCE = 8;
const EARLY_MS = 1_000;

/** All that goes to outside services. Its rows are the truth, and BullMQ keeps their times. */
export class Outbox {
  #queue: Queue<{ id: string }> | undefined;
  /** One run's deliveries of one kind never overlap. */
  readonly #lock = new KeyedLock();

  constructor(
    private readonly services: () => Services,
    private readonly kinds: DeliveryKind[],
  ) {}

  /** With a transaction, call `flush` after its commit. */
  async store(tx: Transaction, deliveries: NewDelivery[]): Promise<void> {
    await tx.delivery.createMany({ data: deliveries, skipDuplicates: true });
  }

  async send(...deliveries: NewDelivery[]): Promise<void> {
    await this.store(this.services().db, deliveries);
    await this.flush();
  }

  /** Queues whatever is due and not queued. It never fails: the next call makes up for it. */
  async flush(): Promise<void> {
    const { db, logger } = this.services();
    try {
      const select = { id: true, attempts: true, dueAt: true };
      const due = await db.delivery.findMany({ where: { status: "due" }, orderBy: { createdAt: "asc" }, select });
      for (const row of due) await this.#enqueue(row);
    } catch (err) {
      logger.warn({ err }, "Deliveries could not be queued");
    }
  }

  async #enqueue({ id, attempts, dueAt }: Pick<Delivery, "id" | "attempts" | "dueAt">): Promise<void> {
    this.#queue ??= this.services().queue.serve("outbox", (job: { id: string }) => this.#deliver(job.id), AT_ONCE);
    const delay = Math.max(0, dueAt.getTime() - Date.now());
    await this.#queue.add("deliver", { id }, { jobId: `${id}-${attempts}-${dueAt.getTime()}`, delay });
  }

  async #deliver(id: string): Promise<void> {
    const services = this.services();
    // A job that "retry now" has overtaken must not cut a later wait short.
    const dueAt = { lte: new Date(Date.now() + EARLY_MS) };
    const read = () => services.db.delivery.findFirst({ where: { id, status: "due", dueAt } });
    const seen = await read();
    const kind = this.kinds.find((each) => each.kind === seen?.kind);
    if (!seen || !kind) return;
    const tried = await this.#lock.run(`${kind.kind} ${seen.runId ?? id}`, async () => {
      const row = await read();
      return row?.attempts === seen.attempts ? attempt(services, kind, row) : null;
    });
    if (tried) services.bus.emit("changed", "deliveries");
    if (tried?.status === "due") await this.#enqueue(tried);
  }
}
