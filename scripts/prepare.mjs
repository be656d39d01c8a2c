// npm runs this to make the package: for `npm pack`, and for an install from a git URL or a folder.
import { resolve } from "node:path";
import { installWhenStale } from "./lib/install.mjs";
import { root } from "./lib/steps.mjs";

const { npm_command: command, npm_config_local_prefix: project = "", npm_config_global: global } = process.env;
// It also runs it after each install in the checkout, where `npm start` and `npm test` build when they need to.
const installsCheckout = ["install", "ci"].includes(command) && resolve(project) === resolve(root) && global !== "true";

if (!installsCheckout) {
  installWhenStale();
  await import("./build.mjs");
}
