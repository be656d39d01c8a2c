// An install from git with --ignore-scripts holds only the source. Its first command comes here to build it.
import { accessSync, constants, cpSync, existsSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { INSTALL_FLAGS } from "./lib/install.mjs";
import { fail, root, run } from "./lib/steps.mjs";

const isCheckout = existsSync(join(root, "package-lock.json"));
if (isCheckout) fail("Ralph Fleet has not been built. Run `npm start` or `npm run build` in its checkout.");
try {
  accessSync(root, constants.W_OK);
} catch {
  fail(`Ralph Fleet has yet to be built, and ${root} is read-only. Run it once as that folder's owner.`);
}

console.error("Ralph Fleet was installed without its install scripts, and builds itself once. This takes a minute.");
// Elsewhere, as bundlers treat source below node_modules differently, and so that no build tool stays installed.
const workshop = mkdtempSync(join(tmpdir(), "ralph-fleet-build-"));
const arrivals = mkdtempSync(join(root, ".arriving-"));
process.once("exit", () => {
  for (const folder of [workshop, arrivals]) rmSync(folder, { recursive: true, force: true });
});

cpSync(root, workshop, { recursive: true, filter: (path) => path !== join(root, "node_modules") });
run("npm", ["install", "--ignore-scripts", ...INSTALL_FLAGS, `--prefix=${workshop}`]);
run(process.execPath, [join(workshop, "scripts/build.mjs")]);
rmSync(join(workshop, ".next/cache"), { recursive: true, force: true });

// dist/ comes last, as it is the sign that all is there. Another first command may have been quicker.
for (const output of [".next", "dist"]) {
  cpSync(join(workshop, output), join(arrivals, output), { recursive: true });
  if (existsSync(join(root, "dist"))) break;
  rmSync(join(root, output), { recursive: true, force: true });
  renameSync(join(arrivals, output), join(root, output));
}
rmSync(workshop, { recursive: true });
