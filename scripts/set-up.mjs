// Takes a fresh clone to where the server can start or, with --tests, to where the tests can run.
import "../bin/check-node.js";
import { installWhenStale } from "./lib/install.mjs";
import { installMissingPrograms, isDebian } from "./lib/system-packages.mjs";

const forSandbox = process.platform === "linux" ? ["bwrap", "socat"] : [];
const forLinuxTests = process.platform === "linux" ? ["ip", "systemd-analyze", "mariadbd"] : [];
const forDebianTests = isDebian() ? ["chromium-headless-shell"] : [];
const forTests = process.argv.includes("--tests")
  ? ["chromium", "redis-server", "git-lfs", "ssh", "pytest", ...forLinuxTests, ...forDebianTests]
  : [];

await installMissingPrograms(["git", ...forSandbox, ...forTests]);
if (!process.argv.includes("--programs-only")) {
  installWhenStale();
  await import("./build.mjs");
}
