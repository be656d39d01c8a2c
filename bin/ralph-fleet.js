#!/usr/bin/env node
import module from "node:module";
import "./check-node.js";

if (module.enableCompileCache) module.enableCompileCache();

import("../dist/cli/main.js");
