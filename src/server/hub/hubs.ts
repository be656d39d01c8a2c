import { existsSync } from "node:fs";
import { mkdir, readdir, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { KEY_FILE_PREFIX } from "./credential";
import { Hub } from "./hub";
import { keepSpareShells } from "./spare-shells";

// Nothing is ever pruned: candidates and superseded snapshots have no ref, and are work that must not be lost.
const CONFIG = `[core]
	repositoryformatversion = 0
	bare = true
	hooksPath = /dev/null
	fsync = objects
	fsyncMethod = batch
	looseCompression = 1
[gc]
	pruneExpire = never
	cruftPacks = true
	autoDetach = false
	packRefs = false
[maintenance]
	auto = false
[receive]
	autogc = false
	shallowUpdate = true
	denyDeletes = true
	hideRefs = refs
	hideRefs = !refs/incoming/
[uploadpack]
	allowAnySHA1InWant = true
`;

async function create(gitDir: string): Promise<void> {
  const draft = `${gitDir}.new`;
  await Promise.all(["objects/pack", "refs/heads"].map((folder) => mkdir(join(draft, folder), { recursive: true })));
  await Promise.all([
    writeFile(join(draft, "HEAD"), "ref: refs/heads/main\n"),
    writeFile(join(draft, "config"), CONFIG),
  ]);
  await rename(draft, gitDir);
}

/** Nothing of this server has touched the hub yet, so any lock or key file in it was left by a killed git. */
async function removeStaleLocks(gitDir: string): Promise<void> {
  const refs = (await readdir(join(gitDir, "refs"), { recursive: true })).map((name) => join("refs", name));
  const locks = [...(await readdir(gitDir)), ...refs].filter(
    (name) => name.endsWith(".lock") || name === "gc.pid" || name.startsWith(KEY_FILE_PREFIX),
  );
  await Promise.all(locks.map((name) => rm(join(gitDir, name), { force: true })));
}

export class Hubs {
  readonly #open = new Map<string, Promise<Hub>>();

  constructor(private readonly folder: string) {
    keepSpareShells();
  }

  /** The id must be a project's. */
  open(projectId: string): Promise<Hub> {
    const hub = this.#open.get(projectId) ?? this.#prepare(projectId);
    this.#open.set(projectId, hub);
    return hub;
  }

  async remove(projectId: string): Promise<void> {
    const hub = await this.open(projectId);
    this.#open.delete(projectId);
    hub.close();
    // A repack may still be writing to it.
    await rm(hub.gitDir, { recursive: true, force: true, maxRetries: 5 });
  }

  async close(): Promise<void> {
    for (const hub of await Promise.allSettled(this.#open.values())) if (hub.status === "fulfilled") hub.value.close();
  }

  async #prepare(projectId: string): Promise<Hub> {
    const gitDir = join(this.folder, `${projectId}.git`);
    try {
      await (existsSync(gitDir) ? removeStaleLocks(gitDir) : create(gitDir));
      const hub = new Hub(gitDir);
      hub.removeUnfinishedPacks();
      return hub;
    } catch (error) {
      this.#open.delete(projectId);
      throw error;
    }
  }
}
