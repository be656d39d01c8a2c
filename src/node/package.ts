import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";

/** The folder of package.json. This module lies two folders below it, both in src/ and in dist/. */
export const packageRoot = resolve(import.meta.dirname, "../..");

export const binPath = join(packageRoot, "bin", "ralph-fleet.js");

export function packageVersion(): string {
  const manifest: { version: string } = JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8"));
  return manifest.version;
}
