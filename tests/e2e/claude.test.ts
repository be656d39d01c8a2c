import { describe, test } from "vitest";
import { requireProgram } from "../support";
import { installClaudeCode } from "./agent-binaries";
import { runOffline } from "./offline";

const claudeFolder = requireProgram("bwrap") && requireProgram("chromium") && installClaudeCode();

const runWithClaude = (script) => runOffline(script, claudeFolder);

describe.skipIf(!claudeFolder)("the real Claude Code, against a scripted model", { timeout: 240_000 }, () => {
  test("lands three stories, one after a repair, while a browser watches", () => runWithClaude("watched-run.ts"));

  test("uses the repository's own CLAUDE.md, skill, MCP server and hook", () => runWithClaude("own-tools.ts"));

  test("walks a workflow with $RALPH_BIN emit, and corrects a wrong route", () => runWithClaude("emitting-agent.ts"));

  test("creates a task through the MCP server", () => runWithClaude("mcp-client.ts"));

  test("reaches the same end after SIGKILL of server and worker, with no agent left", () =>
    runWithClaude("killed-run.ts"));
});
