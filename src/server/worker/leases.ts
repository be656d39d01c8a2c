import type { Spending } from "@/core/agents/spending";
import type { Prisma } from "../database/generated/client";
import type { Platform } from "../services";

export interface Lease {
  lease: string;
  jobId: string;
  runId: string;
  projectId: string;
  workerId: string;
  commit: string;
  /** These two are null for checks. */
  base: string | null;
  snapshot: string | null;
  /** What its agent had used at the worker's last heartbeat. */
  spending?: Spending;
}

/** The running jobs' leases: read from Postgres at the start, and kept here so that a write can be checked at no cost. */
export class Leases {
  readonly #held = new Map<string, Lease & { expiresAt: number }>();

  constructor(private readonly platform: Platform) {}

  /** Gives every lease a full term, whatever it had left. Answers when each run's jobs were last known to be alive. */
  restore(): Promise<Map<string, number>> {
    return this.#load({});
  }

  /** A claim may be stored although the database's answer was lost. No worker has that job, so its lease must run out. */
  async adoptStrays(): Promise<void> {
    await this.#load({ leaseExpiresAt: { lt: new Date() } });
  }

  async #load(where: Prisma.JobWhereInput): Promise<Map<string, number>> {
    const { db, config } = this.platform;
    const jobs = await db.job.findMany({
      where: { ...where, status: "running" },
      orderBy: { startedAt: "asc" },
      include: { run: { select: { projectId: true } }, iteration: { select: { base: true, snapshot: true } } },
    });
    const lastAlive = new Map<string, number>();
    for (const { id, runId, run, iteration, lease, workerId, commit, leaseExpiresAt } of jobs) {
      if (lease === null || workerId === null || commit === null || this.#held.has(lease)) continue;
      const { base = null, snapshot = null } = iteration ?? {};
      this.grant({ lease, jobId: id, runId, projectId: run.projectId, workerId, commit, base, snapshot });
      lastAlive.set(runId, Math.max(lastAlive.get(runId) ?? 0, Number(leaseExpiresAt) - config.leaseMs));
    }
    return lastAlive;
  }

  grant(lease: Lease): void {
    this.#held.set(lease.lease, { ...lease, expiresAt: Date.now() + this.platform.config.leaseMs });
  }

  find(lease: string): Lease | undefined {
    return this.#held.get(lease);
  }

  all(): Lease[] {
    return [...this.#held.values()];
  }

  release({ lease }: Lease): void {
    this.#held.delete(lease);
  }

  async renew(leases: Lease[]): Promise<void> {
    if (leases.length === 0) return;
    const expiresAt = Date.now() + this.platform.config.leaseMs;
    for (const { lease } of leases) Object.assign(this.#held.get(lease) ?? {}, { expiresAt });
    const where = { id: { in: leases.map(({ jobId }) => jobId) } };
    await this.platform.db.job.updateMany({ where, data: { leaseExpiresAt: new Date(expiresAt) } });
  }

  expired(): Lease[] {
    return [...this.#held.values()].filter(({ expiresAt }) => expiresAt <= Date.now());
  }
}
