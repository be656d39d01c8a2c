import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import PQueue from "p-queue";
import { listFolder } from "../files";
import type { Launcher } from "../sandbox/launcher";
import { installLfsFilter } from "./lfs";
import { Mirror } from "./mirror";
import { SetupCache } from "./setup-cache";
import { Workspace } from "./workspace";

/** After this long without a job, a project's waiting processes end. */
const REST_AFTER_MS = 30_000;

export const WORK_RECORD = "work.json";

export interface Launchers {
  confined: Launcher;
  unconfined: Launcher;
}

interface Idle {
  workspace: Workspace;
  /** Null if it was found on disk, and is yet to be cleaned. */
  cleaned: Promise<void> | null;
  isReady: boolean;
}

/** What this worker keeps of one project: the mirror, the set-up's cache, and a pool of workspaces. */
export class Project {
  readonly mirror: Mirror;
  readonly setupCache: SetupCache;
  /** Left by an earlier process, with work that the hub may lack. Not in the pool until they are released. */
  readonly unsalvaged: Workspace[] = [];
  /**
   * For git work between two agents. Side by side, eight checkouts all end late, and their agents then end together
   * again. In turn, most start sooner and none later.
   */
  readonly inTurn = new PQueue({ concurrency: availableParallelism() });
  private readonly idle: Idle[] = [];
  private busy = 0;
  private restTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly folder: string,
    private readonly launchers: Launchers,
  ) {
    this.mirror = new Mirror(join(folder, "mirror"), launchers.unconfined);
    installLfsFilter(this.mirror.objects);
    this.setupCache = new SetupCache(join(folder, "setup"), launchers.unconfined);
    for (const kind of ["confined", "unconfined"] as const) {
      for (const name of listFolder(join(folder, kind))) {
        const workspace = this.open(kind, name);
        if (existsSync(workspace.path(WORK_RECORD))) this.unsalvaged.push(workspace);
        else this.idle.push({ workspace, cleaned: null, isReady: false });
      }
    }
    this.busy = this.unsalvaged.length;
  }

  /** A clean workspace. One that a sandboxed agent wrote in is never handled without a sandbox. */
  async acquire(kind: keyof Launchers): Promise<Workspace> {
    clearTimeout(this.restTimer);
    const fitting = this.idle.filter(({ workspace }) => workspace.launcher === this.launchers[kind]);
    const chosen = fitting.findLast((idle) => idle.isReady) ?? fitting[0];
    if (chosen) this.idle.splice(this.idle.indexOf(chosen), 1);
    this.busy++;
    try {
      if (!chosen) return this.open(kind, randomUUID());
      await (chosen.cleaned ?? chosen.workspace.clean());
      return chosen.workspace;
    } catch (error) {
      await chosen?.workspace.rest();
      this.leave();
      throw error;
    }
  }

  /** Cleans it in the background. Its work must be in the hub. */
  release(workspace: Workspace): void {
    const cleaned = workspace.clean().then(() => {
      workspace.warmUp();
      idle.isReady = true;
    });
    const idle: Idle = { workspace, cleaned, isReady: false };
    // Whoever acquires it next gets the error.
    cleaned.catch(() => {});
    this.idle.push(idle);
    this.leave();
  }

  /** Leaves it as it is, for the next start of the worker. */
  async setAside(workspace: Workspace): Promise<void> {
    await workspace.rest();
    this.leave();
  }

  async rest(): Promise<void> {
    clearTimeout(this.restTimer);
    const workspaces = this.idle.map((idle) => {
      const rested = idle.cleaned?.finally(() => idle.workspace.rest()) ?? null;
      idle.cleaned = rested;
      return rested;
    });
    await Promise.allSettled([...workspaces, this.mirror.rest(), this.setupCache.rest()]);
  }

  private leave(): void {
    if (--this.busy === 0) this.restTimer = setTimeout(() => void this.rest(), REST_AFTER_MS).unref();
  }

  private open(kind: keyof Launchers, name: string): Workspace {
    const shared = { objects: this.mirror.objects, setupCache: this.setupCache.folder };
    return new Workspace(join(this.folder, kind, name), this.launchers[kind], shared);
  }
}
