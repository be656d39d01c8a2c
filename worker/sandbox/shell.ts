import { randomUUID } from "node:crypto";
import { exportLines } from "@/core/shell";
import { discard, type Launcher, type OpenBox } from "./launcher";
import type { View } from "./sandbox";

const SCRIPT_TIMEOUT_MS = 30 * 60_000;
const MAX_ERROR_CHARS = 4_000;

interface Call {
  pieces: Buffer[];
  resolve(output: Buffer): void;
  reject(error: Error): void;
}

/**
 * A long-lived shell for the worker's own scripts, which saves each of them a spawn from Node and a sandbox.
 * It starts when it is needed, and runs one script at a time.
 */
export class Shell {
  private readonly boundary = randomUUID();
  private box: OpenBox | null = null;
  private call: Call | null = null;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly launcher: Launcher,
    private readonly view: View,
    private readonly environment: Record<string, string>,
  ) {}

  /** Runs under `set -e`. Resolves to its stdout, or rejects with its stderr. */
  run(script: string, timeoutMs = SCRIPT_TIMEOUT_MS): Promise<Buffer> {
    const result = this.queue.then(() => this.execute(script, timeoutMs));
    this.queue = result.catch(() => {});
    return result;
  }

  async text(script: string): Promise<string> {
    return (await this.run(script)).toString().trim();
  }

  /** For a script that prints NUL-terminated names. */
  async list(script: string): Promise<string[]> {
    return (await this.run(script)).toString().split("\0").slice(0, -1);
  }

  start(): OpenBox {
    if (this.box) return this.box;
    const box = this.launcher.open(this.view);
    this.box = box;
    let complaints = "";
    box.stdout.on("data", (piece: Buffer) => this.read(piece));
    box.stderr.on("data", (piece) => {
      complaints = (complaints + piece).slice(-MAX_ERROR_CHARS);
    });
    const drained = new Promise((resolve) => box.stderr.once("close", resolve));
    void Promise.all([box.exited, drained]).then(([code]) => {
      if (this.box === box) this.fail(`The worker's shell ended with code ${code}. ${complaints}`);
    });
    box.stdin.write(`${exportLines(this.environment)}exec 3>&1\n`);
    return box;
  }

  /** Ends the script that is running, too. The next one starts a new shell. */
  async stop(reason = "The worker's shell was stopped."): Promise<void> {
    const { box } = this;
    if (!box) return;
    box.stdout.removeAllListeners("data");
    const { call } = this;
    this.box = null;
    this.call = null;
    await discard(box);
    call?.reject(new Error(reason));
  }

  private fail(reason: string): void {
    void this.stop(reason.trim());
  }

  private execute(script: string, timeoutMs: number): Promise<Buffer> {
    const timer = setTimeout(() => this.fail("A git command did not end in time."), timeoutMs);
    return new Promise<Buffer>((resolve, reject) => {
      const box = this.start();
      this.call = { pieces: [], resolve, reject };
      // The reply is: stdout, boundary, exit code, a space, stderr, boundary and a full stop.
      box.stdin.write(
        `errors=$(exec 2>&1 >&3 3>&- </dev/null; set -e\n${script}\n)\n` +
          `printf '${this.boundary}%s %s${this.boundary}.' "$?" "$errors"\n`,
      );
    }).finally(() => clearTimeout(timer));
  }

  private read(piece: Buffer): void {
    const { call, boundary } = this;
    if (!call) return;
    call.pieces.push(piece);
    if (piece.at(-1) !== ".".charCodeAt(0)) return;
    const reply = Buffer.concat(call.pieces);
    const end = reply.length - boundary.length - 1;
    if (end < 0 || reply.toString("latin1", end) !== `${boundary}.`) return;
    this.call = null;
    const split = reply.indexOf(boundary);
    const status = reply.toString("utf8", split + boundary.length, end);
    if (status.startsWith("0 ")) call.resolve(reply.subarray(0, split));
    else call.reject(new Error(status.replace(/^\d+ /, "").slice(-MAX_ERROR_CHARS) || `Exit code ${status.trim()}`));
  }
}
