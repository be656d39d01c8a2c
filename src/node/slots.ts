import { availableParallelism } from "node:os";

/** Agents mostly wait for their model, so even a small machine has room for four. */
export function defaultSlots(): number {
  return Math.max(4, Math.min(availableParallelism(), 16));
}
