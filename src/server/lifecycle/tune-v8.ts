import { setFlagsFromString } from "node:v8";

/**
 * Call before the first query. Prisma plans queries in WebAssembly, and keeps each plan. Compiling that code a second
 * time, optimised, takes over a second of a core and leaves the process 100 MB larger.
 */
export function tuneV8(): void {
  setFlagsFromString("--no-wasm-dynamic-tiering");
  setFlagsFromString("--no-wasm-tier-up");
}
