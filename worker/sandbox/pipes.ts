import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { constants, mkdirSync, openSync, rmSync, unlinkSync } from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";

const BATCH = 128;

export function makeFifos(paths: string[]): void {
  execFileSync("mkfifo", paths);
}

export interface Pipe {
  reader: Socket;
  /** For the child. Close it once that has started. */
  writer: number;
}

/** Real pipes. What Node gives a child are sockets, on which `echo > /dev/stderr` fails. */
export class Pipes {
  private stock: string[] = [];

  constructor(private readonly folder: string) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
  }

  open(): Pipe {
    const path = this.stock.pop();
    if (!path) {
      const paths = Array.from({ length: BATCH }, () => join(this.folder, randomUUID()));
      makeFifos(paths);
      this.stock = paths;
      return this.open();
    }
    const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const writer = openSync(path, constants.O_WRONLY);
    unlinkSync(path);
    return { reader: new Socket({ fd, readable: true, writable: false }), writer };
  }
}
