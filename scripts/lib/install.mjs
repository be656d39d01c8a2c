import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./steps.mjs";

/** Prisma downloads a native engine, which nothing here runs, unless this names some executable. */
export const WITHOUT_PRISMA_DOWNLOAD = { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: "1" };

/** These undo what an enclosing `npm install --global` or `npm pack --dry-run` hands down. */
export const INSTALL_FLAGS = [
  "--include=dev",
  "--global=false",
  "--location=project",
  "--dry-run=false",
  "--no-audit",
  "--no-fund",
];

function packagesIn(lockFile) {
  const path = join(root, lockFile);
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")).packages : {};
}

/** npm lists what it has installed when it has finished. Optional packages are mostly for other platforms. */
function isInstalled() {
  const installed = packagesIn("node_modules/.package-lock.json");
  return Object.entries(packagesIn("package-lock.json")).every(([path, { version, optional }]) =>
    installed[path] ? installed[path].version === version : path === "" || optional,
  );
}

export function installWhenStale() {
  if (isInstalled()) return;
  console.error("Installing the dependencies…");
  // No dependency needs its install script, and those of ssh2 would compile C++.
  // Its warnings are about other packages' dependencies, and a user can do nothing about them.
  run("npm", ["ci", "--ignore-scripts", "--loglevel=error", ...INSTALL_FLAGS, `--prefix=${root}`]);
}
