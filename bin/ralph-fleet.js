#!/usr/bin/env node
// Only syntax that an old Node still parses belongs here, or it would never get to the message.
import module from "node:module";

const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Ralph Fleet needs Node.js 20.19 or newer, and this is ${process.versions.node}.`);
  process.exit(1);
}

if (module.enableCompileCache) module.enableCompileCache();

import("../dist/cli/main.js");
