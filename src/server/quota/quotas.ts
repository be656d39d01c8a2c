import type { AgentFailure } from "@/core/agents/events";
import type { Payer } from "@/core/profiles/route";
import { CoolDowns, isLimitFailure } from "@/core/quota/cool-downs";
import type { Transaction } from "../database/client";
import { KeyedLock } from "../keyed-lock";
import type { Platform } from "../services";

/** The fleet's cool-downs: decided in memory, so that every run sees one at once, and stored for the next start. */
export class Quotas {
  readonly #lock = new KeyedLock();

  private constructor(
    private readonly platform: Platform,
    readonly coolDowns: CoolDowns,
  ) {}

  static async load(platform: Platform): Promise<Quotas> {
    const rows = await platform.db.coolDown.findMany();
    const entries = rows.map(
      ({ key, since, until, ...rest }) => [key, { ...rest, since: +since, until: +until }] as const,
    );
    return new Quotas(platform, new CoolDowns(entries));
  }

  /** Takes note of how an iteration ended. Costs nothing unless that begins or ends a cool-down. */
  note({ key }: Payer, failure: AgentFailure | null, startedAt: number): Promise<void> | undefined {
    if (failure && isLimitFailure(failure)) this.coolDowns.strike(key, failure, startedAt, Date.now());
    else if (failure || !this.coolDowns.succeed(key, startedAt)) return undefined;
    return this.store([key]);
  }

  /** Writes the keys' present state, along with whatever else belongs to that change, and tells runs and pages. */
  async store(keys: string[], alongside?: (tx: Transaction) => Promise<void>): Promise<void> {
    const { db, bus } = this.platform;
    const write = async (tx: Transaction) => {
      const data = keys.flatMap((key) => {
        const entry = this.coolDowns.find(key);
        return entry ? { ...entry, key, since: new Date(entry.since), until: new Date(entry.until) } : [];
      });
      await tx.coolDown.deleteMany({ where: { key: { in: keys } } });
      await tx.coolDown.createMany({ data });
      await alongside?.(tx);
    };
    await this.#lock.run("store", () => db.$transaction(write)).finally(() => bus.emit("changed", "agents"));
  }
}
