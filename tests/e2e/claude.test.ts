import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { requireProgram, runProgram } from "../support";
import { installClaudeCode } from "./agent-binaries";

const claudeFolder = requireProgram("bwrap") && requireProgram("chromium") && installClaudeCode();

/** Runs a script where loopback is the only network: the server, the worker, the model and the browser are all in it. */
async function runOffline(script) {
  const isolation = ["--dev-bind", "/", "/", "--unshare-user", "--unshare-net", "--die-with-parent"];
  const node = [process.execPath, "--import", "tsx", fileURLToPath(new URL(script, import.meta.url))];
  const env = { PATH: `${claudeFolder}:${process.env.PATH}`, RALPH_TEST_ROOT: process.env.RALPH_TEST_ROOT };
  const { code, stdout, stderr } = await runProgram("bwrap", [...isolation, ...node], { env });
  expect(code, stdout + stderr).toBe(0);
}

describe.skipIf(!claudeFolder)("the real Claude Code, against a scripted model", { timeout: 240_000 }, () => {
  test("lands three stories, one after a repair, while a browser watches", () => runOffline("watched-run.ts"));

  test("reaches the same end after SIGKILL of server and worker, with no agent left", () =>
    runOffline("killed-run.ts"));
});
