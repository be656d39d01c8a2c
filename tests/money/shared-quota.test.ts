import { test } from "vitest";
import { installClaudeCode } from "../e2e/agent-binaries";
import { runOffline } from "../e2e/offline";
import { requireProgram } from "../support";

const claudeFolder = requireProgram("bwrap") && installClaudeCode();

test.skipIf(!claudeFolder)(
  "with the real Claude Code, a quota on one credential pauses one run and reroutes another, and both recover",
  { timeout: 240_000 },
  () => runOffline("shared-quota.ts", claudeFolder),
);
