import { statSync } from "node:fs";
import { join } from "node:path";
import { quote } from "@/core/shell";
import { readRecord, writeRecord } from "../files";
import type { Launcher } from "../sandbox/launcher";
import { Shell } from "../sandbox/shell";
import { gitEnvironment, writeGitFolder, writeShallow } from "./git";

/** Up to this size a pack becomes loose objects, so that there is not one pack for each story. */
const MAX_LOOSE_PACK_BYTES = 256 * 1024;
const FETCHES_PER_REPACK = 200;
const MAX_KNOWN_COMMITS = 64;

interface Contents {
  /** Newest first. A commit is listed only once all of its history has arrived. */
  commits: string[];
  shallow: string[];
  fetches: number;
}

/** Saves a pack with the wanted commits, less the `haves`, as `file`. */
export type Download = (haves: string[], file: string) => Promise<void>;

/** A project's objects on this worker. Boxes only ever see it read-only. */
export class Mirror {
  readonly objects: string;
  private readonly shell: Shell;
  private contents: Contents;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly folder: string,
    unconfined: Launcher,
  ) {
    this.objects = join(folder, "objects");
    // Nothing waits for the disk: a mirror that a power cut has damaged is fetched again.
    writeGitFolder(folder, { config: "[core]\nbare = true\nfsync = none\n[repack]\nwriteBitmaps = false\n" });
    this.contents = readRecord<Contents>(join(folder, "contents.json")) ?? { commits: [], shallow: [], fetches: 0 };
    const environment = { ...gitEnvironment(unconfined.sandbox.environment.PATH), GIT_DIR: folder };
    this.shell = new Shell(unconfined, { mounts: [], shown: [], network: false }, environment);
  }

  /** Asks the server only if something is missing. */
  async ensure(commits: string[], shallow: string[], download: Download): Promise<void> {
    if (this.has(commits, shallow)) return;
    const fetched = this.queue.then(() => this.fetch(commits, shallow, download));
    this.queue = fetched.then(() => this.repackIfDue()).catch(() => {});
    await fetched;
  }

  /** After a sign of damage: the next fetch brings everything again. */
  distrust(): void {
    this.save({ ...this.contents, commits: [] });
  }

  async rest(): Promise<void> {
    this.queue = this.queue.then(() => this.shell.stop());
    await this.queue;
  }

  /** None, if the hub has been deepened since, because their history is no longer complete. */
  private known(shallow: string[]): string[] {
    return this.contents.shallow.every((commit) => shallow.includes(commit)) ? this.contents.commits : [];
  }

  private has(commits: string[], shallow: string[]): boolean {
    const known = this.known(shallow);
    return commits.every((commit) => known.includes(commit));
  }

  private async fetch(commits: string[], shallow: string[], download: Download): Promise<void> {
    if (this.has(commits, shallow)) return;
    const haves = this.known(shallow);
    const pack = join(this.folder, "incoming.pack");
    await download(haves, pack);
    writeShallow(this.folder, shallow);
    // A whole history is always kept as a pack, which git prefers to a damaged loose object.
    const isSmall = haves.length > 0 && statSync(pack).size <= MAX_LOOSE_PACK_BYTES;
    await this.shell.run(
      isSmall
        ? `git unpack-objects -q <${quote(pack)}`
        : `git index-pack --stdin --fix-thin <${quote(pack)}; rm ${quote(pack)}`,
    );
    const known = [...new Set([...commits, ...haves])].slice(0, MAX_KNOWN_COMMITS);
    this.save({ commits: known, shallow, fetches: this.contents.fetches + 1 });
  }

  private async repackIfDue(): Promise<void> {
    if (this.contents.fetches < FETCHES_PER_REPACK) return;
    this.save({ ...this.contents, fetches: 0 });
    // Geometric: it joins only the small packs, and keeps every object although the mirror has no refs.
    await this.shell.run("git repack -d -n -q --geometric=2");
  }

  private save(contents: Contents): void {
    this.contents = contents;
    writeRecord(join(this.folder, "contents.json"), contents);
  }
}
