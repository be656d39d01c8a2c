import { expect } from "vitest";
import { send, startServerForTest } from "../platform/helpers";
import { expectSmallRunToLand } from "../platform/small-run";
import { createAdmin, runProgram, signIn } from "../support";

export const INSTALL_TIMEOUT_MS = 900_000;

/** With the settings and the cache of whoever runs the tests, but not what the enclosing `npm test` says of itself. */
export function runWithNpmSettings(cwd: string, command: string, args: string[]) {
  const ofEnclosingRun = /^(npm_(?!config_)|npm_config_local_prefix$|INIT_CWD$|NODE_ENV$|VITEST)/;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !ofEnclosingRun.test(name)));
  return runProgram(command, args, {
    cwd,
    env: { ...env, npm_config_prefer_offline: "true", npm_config_audit: "false" },
  });
}

export async function npm(cwd: string, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await runWithNpmSettings(cwd, "npm", args);
  expect(code, stderr).toBe(0);
  return stdout;
}

export async function expectInstallationToWork(options: Parameters<typeof startServerForTest>[0]): Promise<void> {
  const server = await startServerForTest(options);
  await createAdmin(server);
  const page = await send(server.url, "/", { headers: { cookie: (await signIn(server.url)).cookie } });
  expect(page.status).toBe(200);
  const script = /<script src="(\/_next\/static\/[^"]+)"/.exec(page.body)?.[1] ?? "/none";
  for (const path of [script, "/sw.js"]) expect((await send(server.url, path)).status, path).toBe(200);
  await expectSmallRunToLand(server);
  const { code, stderr } = await server.stop();
  expect(stderr).toBe("");
  expect(code).toBe(0);
}
