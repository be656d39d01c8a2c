import { statSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { binPath } from "@/node/package";
import { addProject, prdText, scriptedRepository } from "../dashboard/runs";
import {
  ADMIN,
  git,
  requireProgram,
  runCli,
  startProgram,
  startServer,
  temporaryFolder,
  waitFor,
  writeFiles,
} from "../support";
import { post, redeem, signInAs } from "./team";

describe.skipIf(!requireProgram("bwrap"))("the command line", () => {
  let [server, member] = [];
  const env = { RALPH_FLEET_HOME: temporaryFolder("laptop") };
  const onLaptop = (args, cwd) => runCli(args, { env, cwd });
  const checkout = scriptedRepository({ "prd.json": prdText("Plan", ["Add"]) });

  beforeAll(async () => {
    server = await startServer();
    await addProject(server, "Shop");
  });
  afterAll(() => server?.stop());

  test("without a terminal, a run names the way to the first account, and prints no link", async () => {
    const cwd = scriptedRepository({ "prd.json": prdText("Plan", ["Add"]) });
    const { stdout } = await server.cli(["run", "--agent-command", "sh agent.sh", "--detach"], { cwd });
    expect(stdout).toContain("ralph-fleet user recover");
    expect(stdout).not.toContain("token=");
  });

  test("`user recover` makes an admin, and lets one back in who was shut out", async () => {
    const recover = async (email) => (await server.cli(["user", "recover", email])).stdout.trim();
    await redeem(server, await recover(ADMIN.email));
    await redeem(server, await recover("locked@example.com"));
    await server.api.people.update.mutate({ email: "locked@example.com", isAdmin: false, isActive: false });
    await redeem(server, await recover("Locked@example.com"), { password: "a new password" });
    const { api } = await signInAs(server, "locked@example.com", "a new password");
    expect((await api.account.me.query()).isAdmin).toBe(true);
  });

  test("`user invite` and `user role` put someone in a project", async () => {
    const { stdout } = await server.cli([
      "user",
      "invite",
      "member@example.com",
      "--project",
      "Shop",
      "--role",
      "viewer",
    ]);
    await redeem(server, stdout.trim(), { name: "Member" });
    member = await signInAs(server, "member@example.com");
    expect((await server.cli(["user", "role", member.email, "Shop", "member"])).code).toBe(0);
    expect((await server.cli(["user", "list"])).stdout).toMatch(/member@example.com +Member +member of Shop/);
  });

  test("`login` gets a token once its code is approved, and the code alone collects nothing", async () => {
    const { child, seen, finished } = startProgram(
      process.execPath,
      [binPath, "login", server.url, "--alias", "team"],
      { env },
    );
    const [code] = await waitFor(() => /[A-Z]{4}-[A-Z]{4}/.exec(seen.stdout));
    try {
      expect(seen.stdout).toContain(`${server.url}/authorize `);
      const approval = { code: code.toLowerCase(), scope: "run", days: 1 };
      expect((await post(server, "/api/login/collect", { code, secret: "a guess" })).status).toBe(404);
      await member.api.token.approveLogin.mutate(approval);
      await expect(member.api.token.approveLogin.mutate(approval)).rejects.toThrow("No command is waiting");
      expect(await finished).toMatchObject({ code: 0, stdout: expect.stringContaining("Signed in as Member") });
    } finally {
      child.kill();
    }
    expect(statSync(join(env.RALPH_FLEET_HOME, "remotes.json")).mode & 0o777).toBe(0o600);
    expect(JSON.parse((await onLaptop(["remote", "list", "--json"])).stdout).remotes).toEqual([
      { alias: "local", url: null, current: false },
      { alias: "team", url: server.url, current: true },
    ]);
  });

  test("a member's clone runs in the team's project, once it is named", async () => {
    expect(await onLaptop(["run"], checkout)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("ralph-fleet.project"),
    });
    git(checkout, "config", "ralph-fleet.project", "Shop");
    await onLaptop(["remote", "use", "local"]);
    const { code, stdout, stderr } = await onLaptop(["run", "--remote", "team", "--json"], checkout);
    expect(code, stderr).toBe(0);
    const { run } = await server.api.run.get.query({ run: JSON.parse(stdout).id });
    expect(run).toMatchObject({ projectName: "Shop", startedBy: "Member", status: "completed" });
  });

  test("a command that follows a run ends when its person is taken out of the project", async () => {
    writeFiles(checkout, { "slow.json": prdText("Slow", ["Hang"]) });
    const args = [binPath, "run", "--remote", "team", "--prd", "slow.json"];
    const { child, seen, finished } = startProgram(process.execPath, args, { env, cwd: checkout });
    onTestFinished(() => void child.kill("SIGKILL"));
    await waitFor(() => seen.stdout.includes("iteration 1"));
    await server.cli(["user", "role", member.email, "Shop", "none"]);
    expect((await finished).stderr).toContain("There is no run");
  });

  test("`remote test` tries the token, and `remote remove` revokes it", async () => {
    expect(await onLaptop(["remote", "test"])).toMatchObject({ code: 0, stdout: expect.stringContaining("scope run") });
    expect((await onLaptop(["remote", "remove", "team"])).stdout).toContain("revoked its token");
    expect(await member.api.token.list.query()).toEqual([]);
    expect(await onLaptop(["list", "--remote", "team"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('no remote "team"'),
    });
  });
});
