import type pg from "pg";
import type { Logger } from "pino";
import type { Registry } from "prom-client";
import type { Config } from "./config";
import type { Database } from "./database/client";
import type { Engine } from "./engine/engine";
import type { Hubs } from "./hub/hubs";
import type { Insights } from "./insights/caches";
import type { Accounting } from "./money/accounting";
import type { Outbox } from "./outbox/outbox";
import type { JobQueue } from "./queue/job-queue";
import type { Bus } from "./realtime/bus";
import type { Leases } from "./worker/leases";
import type { Workers } from "./worker/workers";

/** Encrypts values for the database. */
export interface Vault {
  seal(text: string): string;
  open(sealed: string): string;
}

/** A background server starts its worker only for a change to a run, so that reading resumes nothing. */
export interface OwnWorker {
  isAsleep(): boolean;
  /** Resolves once it has connected; at once if it has been started before, or if the server has none. */
  wake(): Promise<void>;
}

/** What exists before any run does. */
export interface Platform {
  config: Config;
  logger: Logger;
  /** How to reach Postgres, for the queue's own connections. */
  connection: pg.PoolConfig;
  pool: pg.Pool;
  db: Database;
  vault: Vault;
  bus: Bus;
  ownWorker: OwnWorker;
}

export interface Services extends Platform {
  hubs: Hubs;
  queue: JobQueue;
  outbox: Outbox;
  metrics: Registry;
  newerRelease(): string | null;
  engine: Engine;
  accounting: Accounting;
  insights: Insights;
  leases: Leases;
  workers: Workers;
}
