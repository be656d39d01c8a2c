import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { binPath } from "@/node/package";
import {
  connectTo,
  createAdmin,
  makeRepository,
  requireProgram,
  runProgram,
  signIn,
  startServer,
  writeFiles,
} from "../support";
import type { TestServer } from "../support/server";
import { serveHttp } from "./forge";

const SERVICE = {
  name: "store",
  command: "echo stocked >/tmp/store",
  ready: "test -s /tmp/store",
  variables: { STORE: "/tmp/store" },
};

describe.skipIf(!requireProgram("bwrap"))("trying a project out", () => {
  let server: TestServer;
  beforeAll(async () => {
    server = await startServer();
  });
  afterAll(() => server.stop());

  async function makeProject(set) {
    const cwd = makeRepository({ "README.md": "hello\n" });
    const { id: projectId } = await server.api.project.add.mutate({ source: cwd });
    await server.api.settings.changeProject.mutate({ projectId, set });
    return { cwd, projectId };
  }

  test("test runs the set-up, the services and the checks, and leaves no run in the lists", async () => {
    const { cwd } = await makeProject({ setup: "echo made >made", services: [SERVICE] });
    const { code, stdout } = await server.cli(["test", "--check", "cat made $STORE", "--json"], { cwd });
    expect(code).toBe(0);
    const report = JSON.parse(stdout);
    expect(report.checks).toMatchObject([{ name: "services", outcome: "passed" }, { outcome: "passed" }]);
    expect((await server.api.run.list.query({})).runs).toEqual([]);
    await expect(server.api.run.followUp.mutate({ run: report.id, text: "More" })).rejects.toThrow("takes no stories");
  });

  test.each([
    [{ setup: "no-such-installer" }, "failed set-up", "missing no-such-installer. Have the set-up"],
    [{ services: [{ ...SERVICE, command: "no-such-db" }] }, "failed services", "missing no-such-db."],
    [{ checks: [{ command: "no-such-runner" }] }, "failed no-such-runner", "missing no-such-runner."],
  ])("test names a missing tool with its fix: %o", async (settings, ...lines) => {
    const { code, stdout } = await server.cli(["test"], await makeProject(settings));
    expect(code).toBe(1);
    for (const line of lines) expect(stdout).toContain(line);
  });

  test("test names a blocked host with its fix", async () => {
    const { cwd } = await makeProject({});
    const { url } = await serveHttp(cwd);
    const { host } = new URL(url);
    const check = `no_proxy= NO_PROXY= git ls-remote ${url}/shop`;
    const { stdout, stderr } = await server.cli(["test", "--check", check, "--json"], { cwd });
    const report = JSON.parse(stdout);
    expect(report).toMatchObject({ status: "failed", blockedHosts: [{ host }] });
    expect(stderr).toContain(`ralph-fleet allow ${report.id} ${host}`);
  });

  test("shell opens that sandbox, takes its input, and gives its exit code", async () => {
    const { cwd, projectId } = await makeProject({ setup: "echo made >made", services: [SERVICE] });
    await server.api.project.setFile.mutate({ projectId, path: ".env", base64: btoa("PORT=1\n") });
    writeFiles(cwd, { "uncommitted.txt": "" });
    const input = `pwd; ls; cat .env $STORE; test -e ${server.home} || exit 7`;
    const shell = await server.cli(["shell"], { cwd, input });
    expect(shell, shell.stderr).toMatchObject({ code: 7, stdout: "/workspace\nREADME.md\nmade\nPORT=1\nstocked\n" });
    expect(await server.cli(["shell", "-c", "wc -c"], { cwd, input: "four" })).toMatchObject({
      code: 0,
      stdout: "4\n",
    });
  });

  test.skipIf(!requireProgram("script"))("on a terminal, the shell has one of its own", async () => {
    const { cwd } = await makeProject({});
    const line = `${process.execPath} ${binPath} shell -c 'test -t 0 && echo "$(tty) in $PWD"'`;
    const { stdout } = await runProgram("script", ["-qec", line, "/dev/null"], {
      cwd,
      env: { RALPH_FLEET_HOME: server.home },
    });
    expect(stdout).toContain("/dev/pts/0 in /workspace");
  });

  test("a shell gives a project's secrets to nobody but the data folder's owner", async () => {
    const { projectId } = await makeProject({});
    await server.api.project.setFile.mutate({ projectId, path: ".env", base64: btoa("PORT=1\n") });
    await server.api.variable.set.mutate({ projectId, name: "KEY", value: "write-only", isSecret: true });
    await createAdmin(server);
    const admin = connectTo(server.url, { cookie: (await signIn(server.url)).cookie, origin: server.url });
    expect(await admin.project.shell.mutate({ projectId })).toMatchObject({
      job: { variables: [], files: [] },
      notices: [expect.stringContaining("KEY, .env")],
    });
  });
});
