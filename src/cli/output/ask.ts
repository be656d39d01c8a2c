import { type Completer, createInterface } from "node:readline/promises";

export function canAsk(): boolean {
  return Boolean(process.stdin.isTTY && process.stderr.isTTY);
}

/** Close its `reader` when done. An answer is null after Ctrl+C, Ctrl+D or the signal. */
export function openPrompt(completer?: Completer) {
  const reader = createInterface({ input: process.stdin, output: process.stderr, completer });
  const closed = new Promise<null>((resolve) => reader.once("close", () => resolve(null)));
  const ask = (question: string, signal?: AbortSignal) =>
    Promise.race([reader.question(question, { signal }).catch(() => null), closed]);
  return { reader, ask };
}

/** Anything but yes is no, Ctrl+C and Ctrl+D included. */
export async function confirm(question: string): Promise<boolean> {
  const { reader, ask } = openPrompt();
  const answer = await ask(`${question} [y/N] `);
  reader.close();
  return /^y(es)?$/i.test(answer?.trim() ?? "");
}
