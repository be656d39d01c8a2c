import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { formatTarget, type Target } from "@/core/network/hosts";
import { MAX_ALLOWED_HOSTS } from "@/core/network/settings";
import { quote } from "@/core/shell";
import { listFolder, readRecord, writeRecord } from "../files";
import type { Launcher } from "../sandbox/launcher";
import { Shell } from "../sandbox/shell";
import { REMOVE } from "./scripts";
import { type Footprint, footprintDigest, type TrackedFile } from "./setup-inputs";

const MAX_ENTRIES = 6;
const DONOR_RECORD = "donor.json";
const HOSTS_RECORD = "hosts.json";

/** Its folder holds `home`, and each of the roots under its number. */
export interface CacheEntry extends Footprint {
  id: string;
  /** Of the command, the variables and the inputs. */
  key: string;
  footprintDigest: string;
  /** What stays out of snapshots. */
  excluded: string[];
}

/** The outputs of a project's set-up. No command ever sees this folder; each gets a copy. */
export class SetupCache {
  /** Most recently used first. */
  private entries: CacheEntry[];
  private readonly running = new Map<string, Promise<unknown>>();
  private readonly inUse: CacheEntry[] = [];
  private readonly shell: Shell;
  /** The id of the entry whose downloads a new set-up starts from. */
  private donor: string | null;

  constructor(
    readonly folder: string,
    unconfined: Launcher,
  ) {
    mkdirSync(folder, { recursive: true });
    this.entries = listFolder(folder).flatMap((id) => readRecord<CacheEntry>(join(folder, id, "entry.json")) ?? []);
    this.donor = readRecord<string>(join(folder, DONOR_RECORD));
    const environment = { PATH: unconfined.sandbox.environment.PATH ?? "" };
    this.shell = new Shell(unconfined, { mounts: [], shown: [], network: false }, environment);
  }

  /** Uses a fitting entry, or else runs the set-up. Jobs that start together share one run of it. */
  async provide(
    key: string,
    files: TrackedFile[],
    actions: { restore(entry: CacheEntry): Promise<void>; run(): Promise<void>; onWait(): void; stop: AbortSignal },
  ): Promise<void> {
    const find = () =>
      this.entries.find((entry) => entry.key === key && entry.footprintDigest === footprintDigest(entry, files));
    let entry = find();
    if (!entry && this.running.has(key)) {
      actions.stop.throwIfAborted();
      actions.onWait();
      await Promise.race([this.running.get(key), once(actions.stop, "abort")]);
      actions.stop.throwIfAborted();
      entry = find();
    }
    if (entry) return this.use(entry, actions.restore);
    const run = actions.run();
    this.running.set(
      key,
      run.catch(() => {}).then(() => this.running.delete(key)),
    );
    await run;
  }

  /** Moves `exported` into the cache. */
  add(description: Omit<CacheEntry, "id">, exported: string): CacheEntry {
    const entry = { ...description, id: randomUUID() };
    writeRecord(join(exported, "entry.json"), entry);
    renameSync(exported, join(this.folder, entry.id));
    this.entries = [entry, ...this.entries].filter(
      (old, rank) => rank < MAX_ENTRIES || old.id === this.donor || this.inUse.includes(old),
    );
    this.removeUnlisted();
    return entry;
  }

  /** Later set-ups start from this entry's downloads. No agent may have had a hand in it. */
  keepCachesOf({ id }: CacheEntry): void {
    if (id === this.donor) return;
    this.donor = id;
    writeRecord(join(this.folder, DONOR_RECORD), id);
  }

  /** Where set-ups that no agent had a hand in have downloaded from. */
  knownHosts(): Target[] {
    return readRecord<Target[]>(join(this.folder, HOSTS_RECORD)) ?? [];
  }

  /** Earlier ones are kept, since a set-up asks no host for what it finds in the caches. */
  learnHosts(asked: Map<string, Target>): void {
    const known = this.knownHosts().filter((target) => !asked.has(formatTarget(target)));
    writeRecord(join(this.folder, HOSTS_RECORD), [...asked.values(), ...known].slice(0, MAX_ALLOWED_HOSTS));
  }

  async useCaches(copy: (entry: CacheEntry) => Promise<void>): Promise<void> {
    const entry = this.entries.find(({ id }) => id === this.donor);
    if (entry) await this.use(entry, copy);
  }

  async rest(): Promise<void> {
    await this.shell.stop();
  }

  private async use(entry: CacheEntry, restore: (entry: CacheEntry) => Promise<void>): Promise<void> {
    this.entries = [entry, ...this.entries.filter((other) => other !== entry)];
    this.inUse.push(entry);
    try {
      await restore(entry);
    } finally {
      this.inUse.splice(this.inUse.indexOf(entry), 1);
    }
  }

  /** In the background. Without its record an entry is never used, and what is left of it goes next time. */
  private removeUnlisted(): void {
    for (const id of listFolder(this.folder)) {
      if (
        [DONOR_RECORD, HOSTS_RECORD].some((name) => id.startsWith(name)) ||
        this.entries.some((entry) => entry.id === id)
      )
        continue;
      rmSync(join(this.folder, id, "entry.json"), { force: true });
      this.shell.run(`${REMOVE}\nremove ${quote(join(this.folder, id))}`).catch(() => {});
    }
  }
}
