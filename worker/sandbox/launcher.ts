import { closeSync } from "node:fs";
import type { Readable } from "node:stream";
import type { Pipes } from "./pipes";
import type { Box, Sandbox, View } from "./sandbox";

export interface OpenBox extends Box {
  stdout: Readable;
  stderr: Readable;
}

/** Opens boxes of one sandbox, with pipes for their output. */
export class Launcher {
  constructor(
    readonly sandbox: Sandbox,
    private readonly pipes: Pipes,
  ) {}

  open(view: View): OpenBox {
    const stdout = this.pipes.open();
    const stderr = this.pipes.open();
    try {
      return {
        ...this.sandbox.open(view, [stdout.writer, stderr.writer]),
        stdout: stdout.reader,
        stderr: stderr.reader,
      };
    } finally {
      closeSync(stdout.writer);
      closeSync(stderr.writer);
    }
  }
}

export async function discard(box: OpenBox): Promise<void> {
  box.signal("SIGKILL");
  await box.exited;
  box.stdout.destroy();
  box.stderr.destroy();
}
