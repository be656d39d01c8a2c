#!/usr/bin/env node
import { existsSync } from "node:fs";
import module from "node:module";
import "./check-node.js";

if (module.enableCompileCache) module.enableCompileCache();

const isBuilt = existsSync(new URL("../dist", import.meta.url));
(isBuilt ? Promise.resolve() : import("../scripts/build-installed.mjs")).then(() => import("../dist/cli/main.js"));
