import { execFile } from "node:child_process";
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { delimiter, isAbsolute, join, sep } from "node:path";
import { promisify } from "node:util";
import { UserError } from "@/core/errors";
import { keepStart, oneLine } from "@/core/text";
import { BEADS_ACTOR, type Bead, type BeadChange, isDue, parseBeadsOutput } from "@/core/tracker/bead-records";

const TIMEOUT_MS = 60_000;
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;
const SHOWN_AT_ONCE = 200;
/** The server's own secrets are none of its business. */
const PASSED_ON = /^(HOME|USER|LANG|TMPDIR|XDG_\w+|BD_\w+|BEADS_DOLT_\w+)$/;

/** Not a folder of the checkout, such as node_modules/.bin: an agent's work may have filled it. */
function safePath(root: string): string[] {
  const inside = realpathSync(root) + sep;
  const isSafe = (folder: string) =>
    isAbsolute(folder) && existsSync(folder) && !(realpathSync(folder) + sep).startsWith(inside);
  return (process.env.PATH ?? "").split(delimiter).filter(isSafe);
}

/** `bd` or `br`, at work in one checkout. */
export class BeadsProgram {
  private constructor(
    readonly name: "bd" | "br",
    private readonly file: string,
    private readonly root: string,
  ) {}

  /** The one whose database the checkout has, if it is installed. */
  static find(root: string): BeadsProgram | null {
    const files = readdirSync(join(root, ".beads"));
    const isDolt = files.some((file) => /dolt|^redirect$/.test(file));
    const isSqlite = files.some((file) => file.endsWith(".db"));
    // A fresh clone has only the file, and a database on a server leaves only its address.
    const isElsewhere = files.includes("metadata.json") && !files.includes("issues.jsonl");
    const names = isSqlite && !isDolt ? (["br", "bd"] as const) : isDolt || isElsewhere ? (["bd"] as const) : [];
    for (const name of names) {
      const folder = safePath(root).find((each) => existsSync(join(each, name)));
      if (folder) return new BeadsProgram(name, join(folder, name), root);
    }
    return null;
  }

  /** bd runs these scripts after a change, and has no switch against that. */
  #refuseHooks(): void {
    const hook = ["on_create", "on_update", "on_close"]
      .map((name) => `.beads/hooks/${name}`)
      .find((path) => existsSync(join(this.root, path)));
    if (!hook || this.name !== "bd") return;
    throw new UserError(
      "bad_input",
      `bd would run ${hook} outside the sandbox, and an agent may have written it. Remove it to use Beads here.`,
    );
  }

  async run(args: string[]): Promise<string> {
    this.#refuseHooks();
    const own = Object.entries(process.env).filter(([name]) => PASSED_ON.test(name));
    const env = {
      ...Object.fromEntries(own),
      NODE_ENV: process.env.NODE_ENV,
      PATH: safePath(this.root).join(delimiter),
    };
    // Without it, bd may push its database to a remote.
    const common = ["--json", `--actor=${BEADS_ACTOR}`, ...(this.name === "bd" ? ["--sandbox"] : [])];
    const options = { cwd: this.root, env, timeout: TIMEOUT_MS, maxBuffer: MAX_OUTPUT_BYTES };
    const running = promisify(execFile)(this.file, [...common, ...args], options);
    running.child.stdin?.end();
    const { stdout } = await running.catch(({ stderr, stdout, killed, code }) => {
      const cause = killed ? "It did not answer within a minute." : stderr || stdout || String(code);
      throw new UserError("bad_input", `${this.name} ${args[0]} failed: ${keepStart(oneLine(cause), 500)}`);
    });
    return stdout;
  }

  async read(args: string[]): Promise<Bead[]> {
    return parseBeadsOutput(await this.run(args), this.name);
  }

  async list(): Promise<Bead[]> {
    const beads = await this.read(["list", "--all", "--limit=0"]);
    // br's list only counts the links.
    const bare = beads.filter(({ dependency_count, dependencies }) => dependency_count && dependencies.length === 0);
    const byId = new Map(beads.map((bead) => [bead.id, bead]));
    for (let start = 0; start < bare.length; start += SHOWN_AT_ONCE) {
      const ids = bare.slice(start, start + SHOWN_AT_ONCE).map(({ id }) => id);
      for (const bead of await this.read(["show", ...ids])) byId.set(bead.id, bead);
    }
    return [...byId.values()];
  }

  async change(id: string, change: BeadChange): Promise<void> {
    const [bead] = await this.read(["show", id]);
    if (!bead || !isDue(bead, change)) return;
    // The work has landed, so a blocker whose own update is late does not hold it open.
    if (change.type === "close") await this.run(["close", id, "--force", `--reason=${change.reason}`]);
    else if (change.type === "release") await this.run(["update", id, "--status=open", "--assignee="]);
    else await this.run(["update", id, bead.assignee ? "--status=in_progress" : "--claim"]);
  }
}
