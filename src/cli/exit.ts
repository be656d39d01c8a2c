import { setImmediate } from "node:timers/promises";
import { stderr, stdout } from "./output/terminal";

export const EXIT = { ok: 0, notCompleted: 1, badInput: 2, interrupted: 130 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** Leaves as soon as the output is written, without waiting for sockets to close. */
export async function exit(code: number): Promise<never> {
  await stdout.flushed();
  // A write's error is emitted after its callback.
  await setImmediate();
  if (stdout.failure) stderr.line(["red", "error: "], `The output is incomplete: ${stdout.failure.message}`);
  await stderr.flushed();
  process.exit(stdout.failure ? EXIT.notCompleted : code);
}
