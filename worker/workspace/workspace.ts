import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { quote } from "@/core/shell";
import { listFolder } from "../files";
import { discard, type Launcher, type OpenBox } from "../sandbox/launcher";
import type { Mount, View } from "../sandbox/sandbox";
import { Shell } from "../sandbox/shell";
import { SANDBOX_HOME } from "../sandbox/system";
import { excludeFile, gitEnvironment, IDENTITY, writeGitFolder, writeShallow } from "./git";
import { lfsConfig } from "./lfs";
import { cleanScript, EMPTY_HOME, WIPE } from "./scripts";
import { type PlacedOutput, parkOutput } from "./setup-output";

const OWN_CONFIG = `[core]
bare = false
safecrlf = false
fsync = none
looseCompression = 0
[pack]
compression = 1
threads = 1
[user]
name = ${IDENTITY.name}
email = ${IDENTITY.email}
`;
/** The one filter that can run is the worker's own for LFS, since its git folder defines no other. */
export const OWN_ATTRIBUTES = "* -ident\n";

const MAX_LISTED_PATHS = 200;
const WARM_UP_AFTER_MS = 300;

export interface SharedFolders {
  objects: string;
  setupCache: string;
}

/**
 * A pooled working tree. Commands get `tree` and `home`; the rest of its folder is the worker's. Whatever reads or
 * removes a command's files runs in `shell`, which is sandboxed like the command.
 */
export class Workspace {
  readonly tree: string;
  readonly gitFolder: string;
  readonly shell: Shell;
  /** Paths as a box sees them. */
  readonly inside: Record<"tree" | "home" | "input" | "objects" | "setupCache", string>;
  /** The set-up's output that is in the tree, or between jobs parked beside it. */
  output: PlacedOutput | null = null;
  /** Everything in the tree that the last command touched, relative to `folder`, if a snapshot has looked. */
  touched: string[] | null = null;
  private readonly commandMounts: Mount[];
  private spare: { key: string; box: OpenBox } | null = null;
  private lastShown: string[] = [];
  private warmUpTimer: NodeJS.Timeout | undefined;

  constructor(
    readonly folder: string,
    readonly launcher: Launcher,
    shared: SharedFolders,
  ) {
    this.tree = join(folder, "tree");
    this.gitFolder = join(folder, "git");
    const mounts = {
      tree: { source: this.tree, target: "/workspace", writable: true },
      home: { source: join(folder, "home"), target: SANDBOX_HOME, writable: true },
      input: { source: join(folder, "input"), target: "/ralph/input", writable: false },
      objects: { source: shared.objects, target: "/ralph/objects", writable: false },
      setupCache: { source: shared.setupCache, target: "/ralph/setup", writable: false },
      work: { source: folder, target: "/ralph/work", writable: true },
    };
    const { locate, environment } = launcher.sandbox;
    this.inside = {
      tree: locate(mounts.tree),
      home: locate(mounts.home),
      input: locate(mounts.input),
      objects: locate(mounts.objects),
      setupCache: locate(mounts.setupCache),
    };
    this.commandMounts = [mounts.tree, mounts.home, mounts.input, mounts.objects];
    const work = locate(mounts.work);
    const view: View = { mounts: [mounts.work, mounts.objects, mounts.setupCache], shown: [], network: false };
    this.shell = new Shell(launcher, view, {
      ...gitEnvironment(environment.PATH),
      WORK: work,
      GIT_DIR: `${work}/git`,
      GIT_WORK_TREE: `${work}/tree`,
      GIT_EXEC_PATH: `${work}/no-git`,
    });
    this.layOut();
  }

  private layOut(): void {
    for (const name of ["tree", "home", "input", "no-git", "peek"]) mkdirSync(this.path(name), { recursive: true });
    writeGitFolder(this.gitFolder, {
      config: OWN_CONFIG + lfsConfig(this.inside.objects),
      "info/attributes": OWN_ATTRIBUTES,
      "objects/info/alternates": `${this.inside.objects}\n`,
    });
    // `git add` starts a `git status` in each submodule, under that one's own settings. It gets this instead.
    writeFileSync(this.path("no-git/git"), "#!/bin/sh\n", { mode: 0o755 });
    // The agent's history without the agent's settings.
    const links = { refs: "../tree/.git/refs", objects: "../tree/.git/objects", shallow: "../git/shallow" };
    for (const [name, target] of Object.entries({ ...links, "packed-refs": "../tree/.git/packed-refs" })) {
      rmSync(this.path(`peek/${name}`), { force: true });
      symlinkSync(target, this.path(`peek/${name}`));
    }
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  /** Only on a clean workspace. It writes just the files that differ. */
  async checkOut(commit: string, shallow: string[]): Promise<void> {
    writeShallow(this.gitFolder, shallow);
    if (existsSync(this.path("git/index"))) this.vouchForIndex();
    await this.shell.run(`umask 022; git read-tree --reset -u ${commit}`);
  }

  /**
   * Git compares whole seconds, so it reads again each file that is as young as its index: after a checkout, all of
   * them. A later date on the index stops that. Only for when every file touched since the marker is gone or re-dated.
   */
  vouchForIndex(): void {
    const later = Date.now() / 1000 + 3600;
    utimesSync(this.path("git/index"), later, later);
  }

  /** Keeps these paths out of snapshots. */
  exclude(paths: string[]): void {
    writeFileSync(this.path("git/info/exclude"), excludeFile(paths));
    writeFileSync(this.path("excluded"), paths.map((path) => `${path}\0`).join(""));
  }

  /** Whatever changes from now on is a command's doing. */
  mark(): void {
    const marker = this.path("marker");
    writeFileSync(marker, "\n");
    // A little early, for a change within the same tick of the clock.
    const seconds = (statSync(marker).mtimeMs - 1) / 1000;
    utimesSync(marker, seconds, seconds);
  }

  /** Removes all that commands left. No box may be running. */
  async clean(): Promise<void> {
    const { output, touched } = this;
    this.touched = null;
    clearTimeout(this.warmUpTimer);
    if (!existsSync(this.path("marker")) || (!output && existsSync(this.path("parked")))) return this.wipe();
    try {
      // After a short command the next box is not open yet. It opens once the job's result is on its way.
      this.warmUpTimer = setTimeout(() => this.warmUp(), 1).unref();
      if (output) parkOutput(this, output);
      chmodSync(this.path("home"), 0o755);
      if (!output && listFolder(this.path("home")).length > 0) await this.shell.run(EMPTY_HOME);
      // `git clean` does not look into submodules.
      const submodules = (await this.shell.list(`${cleanScript(this.shortList(touched))}\ngit ls-files -z --stage`))
        .filter((entry) => entry.startsWith("160000 "))
        .map((entry) => quote(`tree/${entry.slice(entry.indexOf("\t") + 1)}`));
      if (submodules.length > 0) await this.shell.run(`cd "$WORK"; rm -rf ${submodules.join(" ")}`);
    } catch {
      await this.wipe();
    }
  }

  /** Those that were not parked, if they fit on a command line. */
  private shortList(paths: string[] | null): string[] | null {
    if (!paths || paths.length > MAX_LISTED_PATHS || paths.some((path) => /[^ -~]/.test(path))) return null;
    return paths.filter((path) => lstatSync(this.path(path), { throwIfNoEntry: false }));
  }

  /** Starts over with an empty tree. */
  async wipe(): Promise<void> {
    this.output = null;
    await this.discardSpare();
    await this.shell.run(WIPE);
  }

  /** Starts the shell and the next command's box ahead of time. */
  warmUp(shown = this.lastShown): void {
    this.lastShown = shown;
    this.shell.start();
    if (this.spare?.key === shown.join("\0")) return;
    void this.discardSpare();
    const spare = { key: shown.join("\0"), box: this.openBox(shown) };
    this.spare = spare;
    void spare.box.exited.then(() => (this.spare === spare ? this.discardSpare() : undefined));
  }

  takeBox(shown: string[]): OpenBox {
    const { spare } = this;
    // The next one opens while this command runs, unless that ends first.
    clearTimeout(this.warmUpTimer);
    this.warmUpTimer = setTimeout(() => this.warmUp(), WARM_UP_AFTER_MS).unref();
    if (spare?.key !== shown.join("\0")) return this.openBox(shown);
    this.spare = null;
    return spare.box;
  }

  /** One in which the tree cannot be written. */
  openReadingBox(shown: string[]): OpenBox {
    const mounts = this.commandMounts.map((mount) =>
      mount.source === this.tree ? { ...mount, writable: false } : mount,
    );
    return this.launcher.open({ mounts, shown, network: true });
  }

  private openBox(shown: string[]): OpenBox {
    return this.launcher.open({ mounts: this.commandMounts, shown, network: true });
  }

  /** Ends its processes. They start again when they are needed. */
  async rest(): Promise<void> {
    await Promise.all([this.discardSpare(), this.shell.stop()]);
  }

  private async discardSpare(): Promise<void> {
    clearTimeout(this.warmUpTimer);
    const { spare } = this;
    this.spare = null;
    if (spare) await discard(spare.box);
  }
}
