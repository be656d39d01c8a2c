import { test } from "vitest";
import { requireProgram } from "../support";
import { installClaudeCode } from "./agent-binaries";
import { runOffline } from "./offline";

const claudeFolder = requireProgram("bwrap") && requireProgram("chromium") && installClaudeCode();

test.skipIf(!claudeFolder)(
  "in a browser, an idea goes through a chat with the real Claude Code to a finished run",
  { timeout: 240_000 },
  () => runOffline("idea-to-run.ts", claudeFolder),
);
