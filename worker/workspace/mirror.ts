import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { quote } from "@/core/shell";
import { readStart } from "@/node/files";
import { draftPath, type LooseObjects, placeLoose, REPACK } from "@/node/loose-objects";
import { readRecord, writeRecord } from "../files";
import type { Launcher } from "../sandbox/launcher";
import { Shell } from "../sandbox/shell";
import { gitEnvironment, writeGitFolder, writeShallow } from "./git";

const FETCHES_PER_REPACK = 200;
const MAX_KNOWN_COMMITS = 64;

interface Contents {
  /** Newest first. A commit is listed only once all of its history has arrived. */
  commits: string[];
  shallow: string[];
  fetches: number;
}

/** Saves the wanted commits, less the `haves`, as `file`: a pack, or `LooseObjects` in JSON. */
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
    const file = join(this.folder, "incoming");
    await download(haves, file);
    writeShallow(this.folder, shallow);
    if (readStart(file, 1).toString() === "{") this.storeLoose(JSON.parse(readFileSync(file, "utf8")));
    else await this.shell.run(`git index-pack --stdin --fix-thin <${quote(file)}`);
    rmSync(file);
    const known = [...new Set([...commits, ...haves])].slice(0, MAX_KNOWN_COMMITS);
    this.save({ commits: known, shallow, fetches: this.contents.fetches + 1 });
  }

  private storeLoose(loose: LooseObjects): void {
    const draft = draftPath(this.objects, "incoming");
    for (const [id, base64] of Object.entries(loose)) {
      if (!/^[0-9a-f]{40}$/.test(id)) throw new Error("The server sent an object without an id.");
      writeFileSync(draft, base64, "base64");
      placeLoose(this.objects, id, draft);
    }
  }

  private async repackIfDue(): Promise<void> {
    if (this.contents.fetches < FETCHES_PER_REPACK) return;
    this.save({ ...this.contents, fetches: 0 });
    await this.shell.run(`git ${REPACK.join(" ")}`);
  }

  private save(contents: Contents): void {
    this.contents = contents;
    writeRecord(join(this.folder, "contents.json"), contents);
  }
}
