import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { spawnGit } from "./git";

export interface GitObject {
  type: string;
  /** Null past MAX_OBJECT_BYTES. */
  content: Buffer | null;
}

const MAX_OBJECT_BYTES = 64 * 1024 * 1024;
const IDLE_MS = 30_000;

/** One long-lived `git cat-file`, because starting a process for each read would cost more than the rest of a landing. */
class Batch {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #waiting: { resolve(object: GitObject | null): void; reject(error: Error): void }[] = [];
  readonly #idle = setTimeout(() => this.close(), IDLE_MS).unref();
  #header = "";
  #body: { type: string; left: number; parts: Buffer[] | null } | null = null;
  isOpen = true;

  constructor(gitDir: string) {
    this.#child = spawnGit(gitDir, ["cat-file", "--batch"]);
    this.#child.stdout.on("data", (data: Buffer) => this.#receive(data));
    this.#child.stderr.resume();
    const fail = () => {
      this.isOpen = false;
      for (const { reject } of this.#waiting.splice(0)) reject(new Error("git could not read from the hub"));
    };
    this.#child.on("close", fail).on("error", fail);
  }

  read(id: string): Promise<GitObject | null> {
    this.#idle.refresh();
    this.#child.stdin.write(`${id}\n`);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  /** Reads that were asked for are still answered. */
  close(): void {
    this.isOpen = false;
    clearTimeout(this.#idle);
    this.#child.stdin.end();
  }

  #receive(data: Buffer): void {
    let rest = data;
    while (rest.length > 0) rest = this.#body ? this.#readBody(this.#body, rest) : this.#readHeader(rest);
  }

  #readHeader(data: Buffer): Buffer {
    const end = data.indexOf("\n");
    this.#header += data.toString("latin1", 0, end < 0 ? undefined : end);
    if (end < 0) return Buffer.alloc(0);
    const [, type = "", size] = this.#header.split(" ");
    this.#header = "";
    if (size === undefined) this.#waiting.shift()?.resolve(null);
    // A newline follows the content.
    else this.#body = { type, left: Number(size) + 1, parts: Number(size) > MAX_OBJECT_BYTES ? null : [] };
    return data.subarray(end + 1);
  }

  #readBody(body: { type: string; left: number; parts: Buffer[] | null }, data: Buffer): Buffer {
    const part = data.subarray(0, body.left);
    body.parts?.push(part);
    body.left -= part.length;
    if (body.left === 0) {
      this.#body = null;
      this.#waiting
        .shift()
        ?.resolve({ type: body.type, content: body.parts && Buffer.concat(body.parts).subarray(0, -1) });
    }
    return data.subarray(part.length);
  }
}

export class ObjectReader {
  #batch: Batch | null = null;

  constructor(private readonly gitDir: string) {}

  /** Null if there is no such object. */
  read(id: string): Promise<GitObject | null> {
    if (!/^[0-9a-f]{40}$/.test(id)) return Promise.resolve(null);
    if (!this.#batch?.isOpen) this.#batch = new Batch(this.gitDir);
    return this.#batch.read(id);
  }

  close(): void {
    this.#batch?.close();
  }
}
