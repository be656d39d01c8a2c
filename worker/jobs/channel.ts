import { closeSync, constants, openSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { makeFifos } from "../sandbox/pipes";
import type { Workspace } from "../workspace/workspace";

/** Without a sandbox, a process that left its group may hold the other end for ever. */
const DRAIN_MS = 1_000;

/** A FIFO beside the prompt, for what a box has to say apart from its command's output. */
export class Channel {
  /** As the box sees it. */
  readonly path: string;
  readonly reader: Socket;
  private readonly file: string;
  /** Keeps the reader from seeing an end between two writers. */
  private readonly ownWriter: number;

  constructor(workspace: Workspace, name: string) {
    this.path = `${workspace.inside.input}/${name}`;
    this.file = workspace.path(`input/${name}`);
    rmSync(this.file, { force: true });
    makeFifos([this.file]);
    const fd = openSync(this.file, constants.O_RDONLY | constants.O_NONBLOCK);
    this.ownWriter = openSync(this.file, constants.O_WRONLY);
    this.reader = new Socket({ fd, readable: true, writable: false });
  }

  /** Once the box has ended. Resolves when what it wrote has been read. */
  async close(): Promise<void> {
    const closed = new Promise((resolve) => this.reader.once("close", resolve));
    closeSync(this.ownWriter);
    rmSync(this.file, { force: true });
    await Promise.race([closed, sleep(DRAIN_MS, null, { ref: false })]);
    this.reader.destroy();
  }
}
