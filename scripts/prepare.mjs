// npm runs this to make the package: for `npm pack`, and for an install from a git URL or a folder.
import { lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { installWhenStale } from "./lib/install.mjs";
import { root } from "./lib/steps.mjs";

const { env } = process;
const isGlobal = env.npm_config_global === "true" || env.npm_config_location === "global";
const installsHere =
  ["install", "ci"].includes(env.npm_command) && resolve(env.npm_config_local_prefix) === resolve(root);
// For a git URL, npm runs `npm install` in a temporary clone, and then this script once more.
const preparesClone = installsHere && Boolean(env._PACOTE_NO_PREPARE_);

/**
 * That inner install inherits --global, and so replaces the package's destination with a link to the clone, which
 * is about to be deleted. This puts a folder back. Nothing was in it yet, thanks to `bundleDependencies` in
 * package.json: npm unpacks a package that has any before it unpacks that package's other dependencies.
 */
function undoGlobalLink() {
  const destination = join(env.npm_config_global_prefix, "lib/node_modules", env.npm_package_name);
  const isLink = lstatSync(destination, { throwIfNoEntry: false })?.isSymbolicLink();
  if (!isLink || realpathSync(destination) !== realpathSync(root)) return;
  unlinkSync(destination);
  mkdirSync(destination);
}

if (preparesClone) {
  if (isGlobal) undoGlobalLink();
} else if (isGlobal || !installsHere) {
  // Not after a plain install in a checkout, where `npm start` and `npm test` build when they need to.
  installWhenStale();
  await import("./build.mjs");
}
