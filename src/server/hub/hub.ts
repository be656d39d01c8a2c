import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { LRUCache } from "lru-cache";
import { readIfPresent } from "@/node/files";
import { REPACK } from "@/node/loose-objects";
import { isFullDisk } from "./full-disk";
import { type GitOptions, runGit, spawnGit } from "./git";
import { ObjectReader } from "./object-reader";
import { writeObject } from "./object-writer";

import { FOLDER_MODE, isRegularFile, parseTree, type Tree, type TreeEntry, toEntryName } from "./tree";

export interface Commit {
  tree: string;
  parents: string[];
}

export type NewObject = { id: string; content: Buffer } & (
  | { type: "blob" }
  | { type: "tree"; tree: Tree }
  | { type: "commit"; commit: Commit }
);

const LOOSE_OBJECTS_PER_FOLDER = 3;

/** A project's bare repository. It has no working tree, and nothing in it is ever executed. */
export class Hub {
  readonly #reader: ObjectReader;
  readonly #commits = new LRUCache<string, Commit>({ max: 500 });
  /** Each landing reads the PRD and the progress file that the one before it wrote. */
  readonly #texts = new LRUCache<string, string>({
    maxSize: 4_000_000,
    sizeCalculation: (text) => text.length + 1_000,
  });
  #repacking = false;
  readonly #trees = new LRUCache<string, Tree>({ maxSize: 40_000, sizeCalculation: (tree) => tree.size + 50 });

  constructor(readonly gitDir: string) {
    this.#reader = new ObjectReader(gitDir);
  }

  async git(args: string[], options?: GitOptions): Promise<string> {
    return (await runGit(this.gitDir, args, options)).stdout;
  }

  spawn(args: string[], options?: GitOptions): ChildProcessWithoutNullStreams {
    return spawnGit(this.gitDir, args, options);
  }

  async findCommit(id: string): Promise<Commit | null> {
    const known = this.#commits.get(id);
    if (known) return known;
    const object = await this.#reader.read(id);
    if (object?.type !== "commit" || !object.content) return null;
    const [header = ""] = object.content.toString("latin1").split("\n\n", 1);
    const commit = { tree: header.slice(5, 45), parents: header.match(/(?<=^parent )[0-9a-f]{40}/gm) ?? [] };
    this.#commits.set(id, commit);
    return commit;
  }

  async commit(id: string): Promise<Commit> {
    const commit = await this.findCommit(id);
    if (!commit) throw new Error(`The hub has no commit ${id}`);
    return commit;
  }

  async treeOf(commit: string): Promise<string> {
    return (await this.commit(commit)).tree;
  }

  async tree(id: string): Promise<Tree> {
    const known = this.#trees.get(id);
    if (known) return known;
    const object = await this.#reader.read(id);
    if (object?.type !== "tree" || !object.content) throw new Error(`The hub has no tree ${id}`);
    const tree = parseTree(object.content);
    this.#trees.set(id, tree);
    return tree;
  }

  async entry(treeId: string, path: string): Promise<TreeEntry | undefined> {
    let entry: TreeEntry | undefined = { mode: FOLDER_MODE, id: treeId };
    for (const name of toEntryName(path).split("/")) {
      entry = entry?.mode === FOLDER_MODE ? (await this.tree(entry.id)).get(name) : undefined;
    }
    return entry;
  }

  /** Null if it is too large to hold in memory. */
  async readBlob(id: string): Promise<Buffer | null> {
    return (await this.#reader.read(id))?.content ?? null;
  }

  /** Null unless a regular file of a readable size is there. */
  async readText(treeId: string, path: string): Promise<string | null> {
    const entry = await this.entry(treeId, path);
    if (!isRegularFile(entry)) return null;
    return this.#texts.get(entry.id) ?? (await this.readBlob(entry.id))?.toString() ?? null;
  }

  /** Stores an object, and keeps what it means at hand. */
  async write(object: NewObject): Promise<void> {
    await writeObject(this.gitDir, object.id, object.type, object.content);
    if (object.type === "blob") this.#texts.set(object.id, object.content.toString());
    else if (object.type === "tree") this.#trees.set(object.id, object.tree);
    else this.#commits.set(object.id, object.commit);
  }

  /** Git opens a file for each loose object that it checks, so they must not pile up, even within one run. */
  async repackIfDue(): Promise<void> {
    // As in git's own estimate, one of the 256 folders stands for all.
    const sample = join(this.gitDir, "objects/17");
    if (this.#repacking || !existsSync(sample) || readdirSync(sample).length < LOOSE_OBJECTS_PER_FOLDER) return;
    this.#repacking = true;
    try {
      await this.git(REPACK);
    } catch (error) {
      if (isFullDisk(error)) this.removeUnfinishedPacks();
      throw error;
    } finally {
      this.#repacking = false;
    }
  }

  /** Git leaves them when it is killed or fills the disk. A git that is still writing one fails, having stored nothing. */
  removeUnfinishedPacks(): void {
    const folder = join(this.gitDir, "objects/pack");
    for (const name of existsSync(folder) ? readdirSync(folder) : [])
      if (/^\.?tmp[_-]/.test(name)) rmSync(join(folder, name), { force: true });
  }

  /** Null for commits without common history. */
  async mergeBase(one: string, other: string): Promise<string | null> {
    return one === other ? one : (await this.git(["merge-base", one, other], { answers: [1] })).trim() || null;
  }

  /** Refs are copies of what the database says, and only the server writes these, so no lock is taken or can go stale. */
  setRef(ref: string, commit: string): void {
    const [path, temporary] = [join(this.gitDir, ref), join(this.gitDir, "ref.tmp")];
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(temporary, `${commit}\n`);
    renameSync(temporary, path);
  }

  removeRef(ref: string): void {
    rmSync(join(this.gitDir, ref), { force: true });
  }

  shallowBoundary(): string[] {
    return readIfPresent(join(this.gitDir, "shallow"))?.split("\n").filter(Boolean) ?? [];
  }

  close(): void {
    this.#reader.close();
  }
}
