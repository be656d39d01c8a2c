import { existsSync, lstatSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "@/core/errors";
import { BEADS_FILE, type Bead, type BeadChange, changeBeadsFile, parseBeadsFile } from "@/core/tracker/bead-records";
import { BeadsProgram } from "./program";

export interface BeadStore {
  /** "bd", "br", or the file's path. */
  name: string;
  list(): Promise<Bead[]>;
  /** Does nothing if the bead has come that far already. */
  change(id: string, change: BeadChange): Promise<void>;
}

/** A link could lead a write out of the checkout. */
function refuseLink(root: string, path: string): void {
  if (lstatSync(join(root, path), { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw new UserError("bad_input", `${path} is a symbolic link, which is not followed.`);
  }
}

export class BeadsFile implements BeadStore {
  readonly name = BEADS_FILE;

  constructor(private readonly root: string) {}

  #read(): string {
    refuseLink(this.root, BEADS_FILE);
    const path = join(this.root, BEADS_FILE);
    if (existsSync(path)) return readFileSync(path, "utf8");
    throw new UserError(
      "bad_input",
      `There is no ${BEADS_FILE}, and neither bd nor br is on the PATH with a database here.`,
    );
  }

  /** In one step, so that neither a crash nor another writer in this process can come between. */
  rewrite(edit: (text: string) => string): void {
    const before = this.#read();
    const after = edit(before);
    if (after === before) return;
    const path = join(this.root, BEADS_FILE);
    const draft = `${path}.${process.pid}.tmp`;
    rmSync(draft, { force: true });
    writeFileSync(draft, after, { flag: "wx", mode: lstatSync(path).mode, flush: true });
    renameSync(draft, path);
  }

  async list(): Promise<Bead[]> {
    return parseBeadsFile(this.#read());
  }

  async change(id: string, change: BeadChange): Promise<void> {
    this.rewrite((text) => changeBeadsFile(text, id, change, new Date()));
  }
}

/** A checkout's beads: through its program, else in its file. Null if it has none. */
export function openBeads(root: string): BeadsProgram | BeadsFile | null {
  refuseLink(root, ".beads");
  return existsSync(join(root, ".beads")) ? (BeadsProgram.find(root) ?? new BeadsFile(root)) : null;
}
