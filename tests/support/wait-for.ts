import { setTimeout as sleep } from "node:timers/promises";

/** Calls `probe` until it returns something truthy without throwing, and returns that. */
export async function waitFor<Value>(
  probe: () => Value | Promise<Value>,
  { timeoutMs = 60_000, intervalMs = 50 } = {},
): Promise<NonNullable<Exclude<Value, false>>> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    let cause: unknown;
    try {
      const value = await probe();
      if (value) return value as NonNullable<Exclude<Value, false>>;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > deadline) throw new Error(`Waited ${timeoutMs} ms in vain for ${probe}`, { cause });
    await sleep(intervalMs);
  }
}
