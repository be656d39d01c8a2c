import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import { runProgram } from "../support";

/** Runs a script where loopback is the only network: the server, the worker, the model and the browser are all in it. */
export async function runOffline(command: string, ...programFolders: string[]) {
  const isolation = ["--dev-bind", "/", "/", "--unshare-user", "--unshare-net", "--die-with-parent"];
  const [script, ...args] = command.split(" ");
  const node = [process.execPath, "--import", "tsx", fileURLToPath(new URL(script, import.meta.url)), ...args];
  const env = { PATH: [...programFolders, process.env.PATH].join(":"), RALPH_TEST_ROOT: process.env.RALPH_TEST_ROOT };
  const { code, stdout, stderr } = await runProgram("bwrap", [...isolation, ...node], { env });
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}
